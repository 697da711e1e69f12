// The utterance that a coder is on, and the words that they have selected in it.

import { reveal } from "./text.js";

export class Cursor {
  at = 0;
  /** The numbers of the first and last selected words; null for the whole utterance. */
  words = null;

  constructor(utterances) {
    this.utterances = utterances;
  }

  get utterance() {
    return this.utterances[this.at];
  }

  get span() {
    return this.words && this.utterance.drawn.span(this.words);
  }

  goTo(at, words = null) {
    this.at = Math.max(0, Math.min(at, this.utterances.length - 1));
    this.words = words;
    reveal(words ? this.utterance.drawn.ranges(this.span)[0] : this.utterance.element);
  }

  get #sentences() {
    const { drawn, sentences } = this.utterance;
    return (this.utterance.steps ??= sentences.map((span) => drawn.touched(span)).filter(Boolean));
  }

  /** Past an utterance's last sentence comes the next utterance as a whole. */
  bySentence(step) {
    const [first, last] = this.words ?? [-1, -1];
    const sentences = this.#sentences.length > 1 ? this.#sentences : [];
    if (step > 0) {
      const next = sentences.find(([, end]) => end > last);
      if (next || this.at + 1 < this.utterances.length) this.goTo(this.at + !next, next);
    } else if (this.words) {
      this.goTo(
        this.at,
        sentences.findLast(([start]) => start < first),
      );
    } else {
      this.goTo(this.at - 1);
    }
  }

  growBySentence(step) {
    if (!this.words) return this.goTo(this.at, this.#sentences[0]);
    const [first, last] = this.words;
    const ends = this.#sentences.map(([, end]) => end).filter((end) => end >= first);
    const end = step > 0 ? ends.find((end) => end > last) : ends.findLast((end) => end < last);
    this.#growTo(end ?? last);
  }

  /** From a longer selection, the first step goes to the word at that end of it. */
  byWord(step) {
    const count = this.utterance.drawn.words.length;
    const [first, last] = this.words ?? [0, count - 1];
    const word = first === last && this.words ? first + step : step > 0 ? first : last;
    if (word >= 0 && word < count) this.goTo(this.at, [word, word]);
  }

  growByWord(step) {
    if (!this.words) return this.byWord(1);
    const last = Math.min(this.words[1] + step, this.utterance.drawn.words.length - 1);
    this.#growTo(Math.max(this.words[0], last));
  }

  #growTo(last) {
    const { drawn } = this.utterance;
    this.words = [this.words[0], last];
    reveal(drawn.ranges(drawn.span([last, last]))[0]);
  }
}
