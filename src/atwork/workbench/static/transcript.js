// The view in which one transcript is coded.

import { Cursor } from "./cursor.js";
import { commandsOf } from "./keys.js";
import { $, alertOf, el, redraw, same, showProgress } from "./page.js";
import { panel, speakerOf } from "./panel.js";
import { ask, decide } from "./saving.js";
import { Drawn, highlight, reveal } from "./text.js";
import { chooseCode, codes, label, learnCodes, outline } from "./vocabulary.js";

const rejected = new Set();
let recent = [];

export class TranscriptView {
  isLive = true;
  shortlist = [];

  /** `pages` can `open` a transcript at an utterance, and go on to the `next` one. */
  constructor(who, utterances, pages) {
    Object.assign(this, { who, utterances, pages, cursor: new Cursor(utterances) });
    this.coded = new Highlight();
  }

  /** Starts at the given utterance, or where the work stopped. */
  show(key) {
    $("main").replaceChildren(...this.utterances.flatMap((said, at) => this.#elements(said, at)));
    $("side").replaceChildren();
    CSS.highlights.clear();
    CSS.highlights.set("coded", this.coded);
    this.isShown = true;
    this.draw();
    const { marks } = this.work;
    const unread = marks.findIndex((mark) => !mark.read && !mark.compared);
    // A first code makes an utterance read, so the last one may not be done with.
    const resumed = unread - (marks[unread - 1]?.codes.length > 0);
    this.move("goTo", key ? marks.findIndex((mark) => mark.key === key) : resumed);
  }

  #elements(said, at) {
    const before = this.utterances[at - 1] ?? said;
    said.drawn = new Drawn(said.html);
    said.chips = el("span.chips");
    said.element = el(
      `article.${said.speaker}`,
      {},
      el("h4", {}, `${speakerOf(said)} ${said.turn}`, said.chips),
      said.attached && el("p.note", {}, `Attached: ${said.attached}`),
      said.drawn.element,
    );
    const change = said.task !== before.task ? `Task: ${said.task}` : "Another conversation";
    const isBreak = said.task !== before.task || said.conversation !== before.conversation;
    return [...(isBreak ? [el("p.break", {}, change)] : []), said.element];
  }

  /** A drag belongs to the utterance where it began, wherever it ends. */
  release({ target }) {
    const selection = getSelection();
    const isDrag = !selection.isCollapsed && !target.closest("button, dialog");
    const range = isDrag && selection.getRangeAt(0);
    const holding = (node) => this.utterances.findIndex(({ element }) => element.contains(node));
    const at = (range ? [selection.anchorNode, selection.focusNode] : [target])
      .map(holding)
      .find((found) => found >= 0);
    if (at === undefined) return;
    const words = range ? this.utterances[at].drawn.selected(range) : null;
    Object.assign(this.cursor, { at, words });
    selection.removeAllRanges();
    this.draw();
    if (words) this.search();
  }

  load = () => ask("work", { who: this.who });

  adopt(work) {
    const keys = (list) => list.map(({ key }) => key);
    if (!same(keys(work.marks), keys(this.utterances))) {
      this.isLive = false;
      return this.pages.open(this.who);
    }
    work.blind &&= this.work?.blind ?? true; // what has been seen stays seen
    learnCodes(work.vocabulary);
    if (!same(work.vocabulary, this.work?.vocabulary))
      this.outline = outline((code) => this.give(code));
    this.work = work;
  }

  apply = ({ kind, key, on, code, span, description }) => {
    const mark = this.work?.marks.find((one) => one.key === key);
    if (kind === "define" && on) codes.set(code, { code, name: code, description, path: [] });
    if (kind === "define" && !on) codes.delete(code);
    if (kind === "read" && mark) mark.read = on;
    if (kind === "code" && mark) {
      const others = mark.codes.filter((one) => !same([one.code, one.span], [code, span]));
      mark.codes = on ? [...others, { code, span }] : others;
    }
  };

  get mark() {
    return this.work.marks[this.cursor.at];
  }

  get isFinished() {
    const isLast = this.cursor.at === this.utterances.length - 1;
    return isLast && this.work.marks.every((mark) => mark.read || mark.compared);
  }

  verdictOn({ code }) {
    if (this.mark.codes.some((given) => given.code === code)) return "accepted";
    return rejected.has(this.mark.key + code) ? "rejected" : "";
  }

  get proposal() {
    return this.shortlist.find((one) => !this.verdictOn(one));
  }

  draw() {
    if (!this.isShown) return;
    const { marks, blind, finished } = this.work;
    const { utterance, span } = this.cursor;
    marks.forEach((mark, at) => this.#drawMark(this.utterances[at], mark));
    // The list stays still under the coder's fingers. The chosen ones go in reading order.
    if (this.current !== utterance || !this.shortlist.length) {
      const place = (one) => (one.chosen ? (one.span?.[0] ?? 0) : Number.MAX_SAFE_INTEGER);
      this.shortlist = this.mark.suggestions.toSorted((one, other) => place(one) - place(other));
    }
    if (this.current !== utterance) $("side").scrollTo(0, 0);
    this.current?.element.classList.remove("current");
    (this.current = utterance).element.classList.add("current");
    highlight("proposed", utterance.drawn.ranges(this.proposal?.span));
    highlight("selected", utterance.drawn.ranges(span));
    redraw($("side"), panel(this));
    const read = marks.filter((mark) => mark.read).length;
    const text = `${read} of ${marks.length} read · ${finished.join(" of ")} transcripts coded`;
    showProgress(this.who, blind ? "blind" : "", read, marks.length, text);
  }

  #drawMark(said, { read, codes: given }) {
    const state = JSON.stringify([read, given]);
    if (said.state === state) return;
    said.state = state;
    said.element.classList.toggle("read", read);
    const names = [...new Set(given.map(({ code }) => code))];
    said.chips.replaceChildren(...(read && !names.length ? ["no code"] : names.map(label)));
    said.ranges?.forEach((range) => this.coded.delete(range));
    said.ranges = given.flatMap(({ span }) => said.drawn.ranges(span));
    said.ranges.forEach((range) => this.coded.add(range));
  }

  move(how, ...to) {
    this.cursor[how](...to);
    this.draw();
  }

  /** Each change is undone by the same one with `on` the other way. */
  #change(changes, undone = () => {}) {
    if (this.mark.compared) return alertOf("Its codes have been compared: settle them instead.");
    const whose = { who: this.who, key: this.mark.key, blind: this.work.blind };
    const where = `${this.who}, ${speakerOf(this.cursor.utterance)} ${this.cursor.utterance.turn}`;
    const decisions = changes.map((one) => ({
      ...whose,
      ...one,
      about: `${where}: ${one.code ?? "read"}`,
    }));
    const opposites = decisions.map((one) => ({ ...one, on: !one.on })).reverse();
    decide(decisions, opposites, () => {
      undone();
      this.pages.open(whose.who, whose.key);
    });
  }

  get #reading() {
    return this.mark.read ? [] : [{ kind: "read", on: true }];
  }

  #giveAll(names, span, first = []) {
    const has = (code) => this.mark.codes.some((one) => same([one.code, one.span], [code, span]));
    const fresh = names.filter((code) => !has(code));
    if (!fresh.length) return;
    recent = [...new Set([...fresh, ...recent])].slice(0, 5);
    const codings = fresh.map((code) => ({ kind: "code", on: true, code, span }));
    this.#change([...first, ...this.#reading, ...codings]);
    fresh.forEach((code) => this.#noteKind(codes.get(code)?.top ? "subtasks" : "inductive codes"));
  }

  /** A coder counts as a reader only for the kinds of code that they give. */
  #noteKind(kind) {
    const { kinds, begun } = this.work;
    if (!kinds.length || kinds.includes(kind) || begun < 2) return;
    kinds.push(kind);
    alertOf(
      `You had given no ${kind}. Now all ${begun} transcripts that you have read count as read for those too. Press u if that is not so.`,
    );
  }

  give(code, span = this.cursor.span) {
    this.#giveAll([code], span);
  }

  get lastCode() {
    return recent.find((code) => codes.has(code));
  }

  repeat() {
    if (this.lastCode) this.give(this.lastCode);
  }

  get codesBefore() {
    return [...new Set(this.work.marks[this.cursor.at - 1]?.codes.map(({ code }) => code))];
  }

  /** A response is most often on what its prompt was on. */
  copy() {
    this.#giveAll(this.codesBefore, this.cursor.span);
  }

  search() {
    const define = (code, description) =>
      this.#giveAll([code], this.cursor.span, [{ kind: "define", on: true, code, description }]);
    const likely = [...this.shortlist.map(({ code }) => code).slice(0, 5), ...recent];
    chooseCode(
      likely.filter((code) => codes.has(code)),
      (code) => this.give(code),
      define,
    );
  }

  /** By default the last code on the selected words, or of the utterance. */
  remove(given) {
    const [start, end] = this.cursor.span ?? [];
    const isHere = ({ span }) => end === undefined || (span && span[0] < end && start < span[1]);
    given ??= this.mark.codes.findLast(isHere);
    if (given) this.#change([{ kind: "code", on: false, ...given }]);
  }

  accept() {
    if (this.proposal) this.give(this.proposal.code, this.proposal.span);
    this.#revealProposal();
  }

  /** Nothing is saved: a code that a read utterance lacks is a no. */
  reject() {
    if (!this.proposal) return;
    const cell = this.mark.key + this.proposal.code;
    rejected.add(cell);
    this.#change([], () => rejected.delete(cell));
    this.#revealProposal();
  }

  #revealProposal() {
    if (this.proposal?.chosen) reveal(this.cursor.utterance.drawn.ranges(this.proposal.span)[0]);
    document.querySelector(".proposed")?.scrollIntoView({ block: "nearest" });
  }

  takeNumber(number) {
    const one = this.shortlist[number];
    if (one) this.give(one.code, this.cursor.span ?? one.span);
  }

  unread() {
    if (this.mark.codes.length) alertOf("Remove its codes first.");
    else if (this.mark.read) this.#change([{ kind: "read", on: false }]);
  }

  /** At the end, it turns back to whatever was skipped. */
  finish() {
    if (this.isFinished) return this.pages.next();
    if (!this.mark.read && !this.mark.compared) this.#change(this.#reading);
    const skipped = this.work.marks.findIndex((mark) => !mark.read && !mark.compared);
    const isLast = this.cursor.at === this.utterances.length - 1;
    this.move("goTo", isLast && skipped >= 0 ? skipped : this.cursor.at + 1);
  }

  get commands() {
    return commandsOf(this);
  }
}
