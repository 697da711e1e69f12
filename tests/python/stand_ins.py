"""Tiny untrained models, for work on everything but the scores' meaning."""

import string

import torch
from transformers import (
    AutoModel,
    AutoModelForSequenceClassification,
    BertConfig,
    BertTokenizerFast,
)

WORDS = ["the", "of", "and", "to", "in", "for", "is", "that"]
WORDS += ["rate", "value", "growth", "debt", "model", "report"]


def save_stand_ins(folder, num_labels=1, config=BertConfig):
    """Give the settings that name them."""
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    # Whole common words, and anything else unknown: a token per word keeps them quick.
    pieces += [*letters, *WORDS]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    tokenizer = BertTokenizerFast(str(folder / "vocab.txt"), model_max_length=128)
    torch.manual_seed(0)
    shape = config(
        vocab_size=len(pieces),
        hidden_size=16,
        embedding_size=16,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=16,
        max_position_embeddings=128,
        initializer_range=0.4,
        num_labels=num_labels,
    )
    kinds = {"similarity_model": AutoModelForSequenceClassification, "embedding_model": AutoModel}
    for role, kind in kinds.items():
        kind.from_config(shape).save_pretrained(folder / role)
        tokenizer.save_pretrained(folder / role)
    return {role: str(folder / role) for role in kinds}
