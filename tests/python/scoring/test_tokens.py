import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from atwork.language.checkpoints import locate
from atwork.language.tokens import Tokenized
from atwork.study.settings import Settings

TEXT = st.lists(st.sampled_from(["a", "the", "debt", "naïve", "4,189", "</s>", "[SEP]", "日本"]))
TEXT = TEXT.map(" ".join).filter(bool)


@pytest.fixture(scope="module", params=["similarity_model", "embedding_model"])
def tokenizer(request):
    """RoBERTa's and BERT's, which mark a pair in different ways."""
    name = getattr(Settings(), request.param)
    return AutoTokenizer.from_pretrained(locate(name, request.param).folder)


@given(
    st.lists(st.tuples(TEXT, TEXT), min_size=1) | st.lists(st.tuples(TEXT), min_size=1),
    st.integers(6, 30),
)
def test_joined_ids_are_the_tokenizers_own(tokenizer, inputs, limit):
    tokens = Tokenized(inputs, tokenizer, limit, "cpu")
    batch = tokens.batch(np.arange(len(inputs))[::-1])
    expected = [
        tokenizer(*texts, truncation=True, max_length=limit, return_token_type_ids=True)
        for texts in reversed(inputs)
    ]
    assert batch.ids.tolist() == [token for one in expected for token in one["input_ids"]]
    assert batch.types.tolist() == [kind for one in expected for kind in one["token_type_ids"]]
    assert batch.lengths == [len(one["input_ids"]) for one in expected]
    assert batch.positions.tolist() == [place for n in batch.lengths for place in range(n)]
    assert tokens.too_long.tolist() == [
        len(tokenizer(*texts)["input_ids"]) > limit for texts in inputs
    ]
