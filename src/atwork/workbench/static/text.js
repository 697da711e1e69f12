// Between a drawn text and places in the original, which are spans of code points: [start, end].

import { el } from "./page.js";

const length = (text) => [...text].length;

export class Drawn {
  #words;

  /** The server has escaped all of the text in `html`. */
  constructor(html) {
    this.element = el("div.text", { innerHTML: html });
  }

  /** Each has its span, and its place on the page. A formula is one word. */
  get words() {
    return (this.#words ??= [...this.element.querySelectorAll("[data-at]")].flatMap(wordsOf));
  }

  /** The numbers of the first and last words that a span touches, or null. */
  touched([start, end]) {
    const first = this.words.findIndex((word) => word.end > start);
    const last = this.words.findLastIndex((word) => word.start < end);
    return first < 0 || last < first ? null : [first, last];
  }

  /** The same for what the mouse has selected. */
  selected(range) {
    const side = ({ node }, offset) => range.comparePoint(node, offset);
    const ends = (word) => word.node === range.startContainer && word.to === range.startOffset;
    const begins = (word) => word.node === range.endContainer && word.from === range.endOffset;
    const first = this.words.findIndex((word) => side(word, word.to) >= 0 && !ends(word));
    const last = this.words.findLastIndex((word) => side(word, word.from) <= 0 && !begins(word));
    return first < 0 || last < first ? null : [first, last];
  }

  span([first, last]) {
    return [this.words[first].start, this.words[last].end];
  }

  /** None or one, to be spread into a highlight. */
  ranges(span) {
    const [first, last] = (span && this.touched(span))?.map((number) => this.words[number]) ?? [];
    if (!first) return [];
    const range = new Range();
    range.setStart(first.node, first.from);
    range.setEnd(last.node, last.to);
    return [range];
  }

  quote(span) {
    return this.ranges(span).join("").replace(/\s+/g, " ");
  }
}

function wordsOf(run) {
  const [at, to, node] = [Number(run.dataset.at), Number(run.dataset.to), run.firstChild];
  if (at === to || !node) return [];
  if (!(node instanceof Text) || length(node.data) !== to - at) {
    return [{ start: at, end: to, node: run, from: 0, to: run.childNodes.length }];
  }
  let [end, done] = [at, 0];
  return [...node.data.matchAll(/\S+/g)].map(({ 0: word, index }) => {
    const start = end + index - done;
    [end, done] = [start + length(word), index + word.length];
    return { start, end, node, from: index, to: done };
  });
}

export function highlight(name, ranges) {
  CSS.highlights.set(name, new Highlight(...ranges));
}

/** Scrolls only if it is out of sight. What is too tall shows from its top. */
export function reveal(thing) {
  if (!thing) return;
  const { top, bottom, height } = thing.getBoundingClientRect();
  const [highest, lowest] = [70, innerHeight - 50];
  if (top >= highest && bottom <= lowest) return;
  scrollBy(0, top - Math.max(highest, Math.min(innerHeight / 4, lowest - height)));
}
