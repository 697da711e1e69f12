// The view in which one report is graded, beside the rubric.

import { $, alertOf, button, el, kbd, pick, showProgress } from "./page.js";
import { ask, decide } from "./saving.js";
import { Drawn } from "./text.js";

const NOT_APPLICABLE = "NA";
const MOST_BUTTONS = 11;
const spaced = (name) => name.replaceAll("_", " ");

export class ReportView {
  isLive = true;
  at = 0;
  typed = "";

  constructor(report, title, { documents, rubric, scales }, pages) {
    Object.assign(this, { report, title, documents, rubric, scales, pages });
    this.nodes = rubric.filter((node) => node.is_leaf);
    this.cells = this.nodes.flatMap((node) =>
      scales.map(([field, [lowest, highest]]) => ({ subtask: node.code, field, lowest, highest })),
    );
  }

  load = () => ask("work", { report: this.report });

  adopt({ cells }) {
    this.values = new Map();
    cells.forEach((cell) => this.apply({ ...cell, report: this.report }));
  }

  apply = ({ report, subtask, field, value }) => {
    if (report === this.report) this.values.set(`${field} ${subtask}`, value);
  };

  valueOf({ subtask, field }) {
    return this.values.get(`${field} ${subtask}`) ?? "";
  }

  get cell() {
    return this.cells[this.at];
  }

  cellsOf(code) {
    return this.cells.filter(({ subtask }) => subtask === code);
  }

  show(at) {
    const texts = this.documents.map((html) => el("article", {}, new Drawn(html).element));
    $("main").replaceChildren(...texts);
    scrollTo(0, 0);
    this.rows = new Map(this.rubric.map((node) => [node, el("li")]));
    $("side").replaceChildren(el("ol.rubric", {}, [...this.rows.values()]));
    this.goTo(at ?? this.cells.findIndex((cell) => !this.valueOf(cell)));
  }

  goTo(at) {
    this.at = Math.max(0, Math.min(at, this.cells.length - 1));
    this.isPastEnd = at >= this.cells.length;
    this.typed = "";
    this.draw();
    document.querySelector(".rubric .proposed").scrollIntoView({ block: "nearest" });
  }

  draw() {
    if (!this.rows) return;
    let done = 0;
    for (const [node, row] of this.rows) {
      const values = this.cellsOf(node.code).map((cell) => this.valueOf(cell));
      const isCurrent = node.code === this.cell.subtask;
      const comment = this.valueOf({ subtask: node.code, field: "comment" });
      const state = JSON.stringify([values, comment, isCurrent && [this.at, this.isPastEnd]]);
      done += node.is_leaf && values.every(Boolean);
      if (row.state === state) continue;
      Object.assign(row, {
        state,
        className: isCurrent ? "proposed" : node.is_leaf ? "" : "heading",
      });
      row.style.marginLeft = `${0.8 * node.path.length}em`;
      row.replaceChildren(
        ...(isCurrent ? this.#openRow(node, comment) : [this.#row(node, values)]),
      );
    }
    const text = `${done} of ${this.nodes.length} subtasks graded`;
    showProgress(this.title, "blind", done, this.nodes.length, text);
  }

  #row(node, values) {
    const at = this.cells.findIndex(({ subtask }) => subtask === node.code);
    const grades = el("span.chance", {}, values.map((value) => value || "·").join("  "));
    const name = el("span.label", { title: node.description }, node.name);
    return button("suggestion", () => at >= 0 && this.goTo(at), name, grades);
  }

  #openRow(node, comment) {
    return [
      el("h2", {}, node.name),
      el("small", {}, node.description),
      ...this.cellsOf(node.code).map((cell) => this.#scale(cell)),
      button("action", () => this.absent(), kbd("x"), "Not in the report"),
      button("action", () => this.comment(), kbd("c"), "Comment"),
      button("action", () => this.goOn(), kbd("Enter"), "Go on"),
      el("small", {}, comment),
    ];
  }

  #scale(cell) {
    const { field, lowest, highest } = cell;
    const given = this.valueOf(cell);
    const count = highest - lowest + 1;
    const levels =
      count > MOST_BUTTONS ? [] : Array.from({ length: count }, (_, n) => `${lowest + n}`);
    const level = (value) =>
      button(`level.${value === given ? "given" : ""}`, () => this.enter([[cell, value]]), value);
    const hint = levels.length ? "" : ` (type ${lowest} to ${highest}, then Enter)`;
    return el(
      `div.scale.${cell === this.cell && !this.isPastEnd ? "current" : ""}`,
      {},
      button("measure", () => this.goTo(this.cells.indexOf(cell)), spaced(field), hint),
      [...new Set([...levels, given, NOT_APPLICABLE])].filter(Boolean).map(level),
    );
  }

  #set(pairs) {
    const { report, at } = this;
    const decision = ({ subtask, field }, value) => ({
      report,
      subtask,
      field,
      value,
      about: `${this.title}, ${subtask}, ${spaced(field)}`,
    });
    decide(
      pairs.map(([cell, value]) => decision(cell, value)),
      pairs.map(([cell]) => decision(cell, this.valueOf(cell))),
      () => this.pages.open(report, at),
    );
  }

  /** Gives the grades, and moves past them. */
  enter(pairs) {
    this.#set(pairs);
    this.goTo(this.cells.indexOf(pairs.at(-1)[0]) + 1);
  }

  /** A number is saved as it grows, and left once no further digit could keep it on the scale. */
  type(key) {
    const { field, lowest, highest } = this.cell;
    const [typed, number] = [this.typed + key, Number(this.typed + key)];
    const isGrade = lowest <= number && number <= highest;
    const mayGrow =
      typed === "-"
        ? lowest < 0
        : number > 0
          ? 10 * number <= highest
          : number < 0 && 10 * number >= lowest;
    if (mayGrow) {
      this.#set([[this.cell, isGrade ? `${number}` : ""]]);
      this.typed = typed;
    } else if (isGrade) {
      this.enter([[this.cell, `${number}`]]);
    } else {
      alertOf(
        `${typed} is not a grade of ${spaced(field)}, which runs from ${lowest} to ${highest}.`,
      );
      if (this.typed) this.erase();
    }
  }

  /** The paper gives such a subtask the least completeness, and no other grade. */
  absent() {
    const value = ({ field, lowest }) => (field === "completeness" ? `${lowest}` : NOT_APPLICABLE);
    this.enter(this.cellsOf(this.cell.subtask).map((cell) => [cell, value(cell)]));
  }

  comment() {
    const cell = { subtask: this.cell.subtask, field: "comment" };
    const save = (text) => [
      { label: "Save the comment", choose: () => this.#set([[cell, text.toWellFormed()]]) },
    ];
    pick("Your comment", save, this.valueOf(cell));
  }

  erase() {
    if (this.valueOf(this.cell)) this.#set([[this.cell, ""]]);
    this.goTo(this.at);
  }

  goOn() {
    if (this.typed) return this.goTo(this.at + Boolean(this.valueOf(this.cell)));
    const blanks = this.cells.flatMap((cell, at) => (this.valueOf(cell) ? [] : [at]));
    if (!blanks.length) return this.pages.next();
    this.goTo(blanks.find((at) => at > this.at) ?? blanks[0]);
  }

  get commands() {
    const width = this.scales.length;
    const steps = { "↓": 1, "↑": -1, "→": width, "←": -width };
    const move = (key) => this.goTo(Math.min(this.at + steps[key], this.cells.length - 1));
    // One key too many must not overwrite the last grade.
    const grading = (run) => (key) =>
      this.isPastEnd ? alertOf("That was the last grade. Enter goes on.") : run(key);
    return [
      { keys: [..."-0123456789"], does: "Give the grade", run: grading((key) => this.type(key)) },
      {
        keys: ["n"],
        does: "Not applicable",
        run: grading(() => this.enter([[this.cell, NOT_APPLICABLE]])),
      },
      { keys: ["x"], does: "The subtask is not in the report", run: grading(() => this.absent()) },
      { keys: ["c"], does: "Comment on the subtask", run: () => this.comment() },
      { keys: ["Enter"], does: "Go to the next blank, or the next report", run: () => this.goOn() },
      { keys: ["Backspace", "Delete"], does: "Clear the grade", run: () => this.erase() },
      { keys: ["↓", "↑"], does: "Go to the next or last grade", repeats: true, run: move },
      { keys: ["→", "←"], does: "Go to the next or last subtask", repeats: true, run: move },
    ];
  }
}
