// The grading page: a report beside the rubric.

import {
  $,
  alertOf,
  bind,
  button,
  el,
  kbd,
  matching,
  pick,
  preference,
  showProgress,
} from "./page.js";
import { ask, decide, follow, undo } from "./saving.js";
import { Drawn } from "./text.js";

const NOT_APPLICABLE = "NA";
const MOST_BUTTONS = 11;
const markdown = preference("markdown");
const spaced = (name) => name.replaceAll("_", " ");
let view, reports;

class ReportView {
  isLive = true;
  at = 0;
  typed = "";

  constructor(report, { documents, rubric, scales }) {
    Object.assign(this, { report, documents, rubric, scales });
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
      const state = JSON.stringify([values, comment, isCurrent && [this.at, this.typed]]);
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
    const number = reports.findIndex(({ report }) => report === this.report) + 1;
    const text = `${done} of ${this.nodes.length} subtasks graded`;
    showProgress(`Report ${number} of ${reports.length}`, "blind", done, this.nodes.length, text);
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
      el("small", {}, comment),
    ];
  }

  #scale(cell) {
    const { field, lowest, highest } = cell;
    const given = (cell === this.cell && this.typed) || this.valueOf(cell);
    const count = highest - lowest + 1;
    const levels =
      count > MOST_BUTTONS ? [] : Array.from({ length: count }, (_, n) => `${lowest + n}`);
    const level = (value) =>
      button(`level.${value === given ? "given" : ""}`, () => this.enter([[cell, value]]), value);
    const hint = levels.length ? "" : ` (type ${lowest} to ${highest}, then Enter)`;
    return el(
      `div.scale.${cell === this.cell ? "current" : ""}`,
      {},
      button("measure", () => this.goTo(this.cells.indexOf(cell)), spaced(field), hint),
      [...new Set([...levels, given, NOT_APPLICABLE])].filter(Boolean).map(level),
    );
  }

  #set(pairs) {
    const { report, at } = this;
    const decision = ({ subtask, field }, value) => ({ report, subtask, field, value });
    decide(
      pairs.map(([cell, value]) => decision(cell, value)),
      pairs.map(([cell]) => decision(cell, this.valueOf(cell))),
      () => (view.report === report ? view.goTo(at) : open(report, at)),
    );
  }

  /** Gives the grades, and moves past them. */
  enter(pairs) {
    this.#set(pairs);
    this.goTo(this.cells.indexOf(pairs.at(-1)[0]) + 1);
  }

  /** A number is entered as soon as no further digit could keep it on the scale. */
  type(key) {
    const { lowest, highest } = this.cell;
    const [typed, number] = [this.typed + key, Number(this.typed + key)];
    const mayGrow = number
      ? 10 * number >= Math.min(lowest, 0) && 10 * number <= Math.max(highest, 0)
      : typed === "-" && lowest < 0;
    if (mayGrow) {
      this.typed = typed;
      return this.draw();
    }
    this.#enterNumber(typed);
  }

  #enterNumber(typed) {
    const { field, lowest, highest } = this.cell;
    if (lowest <= Number(typed) && Number(typed) <= highest) {
      return this.enter([[this.cell, `${Number(typed)}`]]);
    }
    alertOf(
      `${typed} is not a grade of ${spaced(field)}, which runs from ${lowest} to ${highest}.`,
    );
    this.goTo(this.at);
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
    if (!this.typed && this.valueOf(this.cell)) this.#set([[this.cell, ""]]);
    this.goTo(this.at);
  }

  goOn() {
    if (this.typed) return this.#enterNumber(this.typed);
    const blanks = this.cells.flatMap((cell, at) => (this.valueOf(cell) ? [] : [at]));
    if (!blanks.length) return next();
    this.goTo(blanks.find((at) => at > this.at) ?? blanks[0]);
  }

  get commands() {
    const width = this.scales.length;
    const steps = { "↓": 1, "↑": -1, "→": width, "←": -width };
    const move = (key) => this.goTo(this.at + steps[key]);
    return [
      { keys: [..."-0123456789"], does: "Give the grade", run: (key) => this.type(key) },
      { keys: ["n"], does: "Not applicable", run: () => this.enter([[this.cell, NOT_APPLICABLE]]) },
      { keys: ["x"], does: "The subtask is not in the report", run: () => this.absent() },
      { keys: ["c"], does: "Comment on the subtask", run: () => this.comment() },
      { keys: ["Enter"], does: "Go to the next blank, or the next report", run: () => this.goOn() },
      { keys: ["Backspace", "Delete"], does: "Clear the grade", run: () => this.erase() },
      { keys: ["↓", "↑"], does: "Go to the next or last grade", repeats: true, run: move },
      { keys: ["→", "←"], does: "Go to the next or last subtask", repeats: true, run: move },
    ];
  }
}

async function open(report, at) {
  bind([]); // a key pressed meanwhile was not meant for the report that is going
  try {
    const text = await ask("text", { report, ...(markdown.isOn && { markdown: "" }) });
    const opened = new ReportView(report, text);
    await follow(opened);
    (view = opened).show(at);
  } finally {
    bind([...(view?.commands ?? []), ...commands]);
  }
}

async function overview() {
  const found = await ask("overview");
  document.title = `${found.grader} grades ${found.study}`;
  return (reports = found.reports);
}

async function next() {
  const due = (await overview()).filter(
    (one) => one.done < one.size && one.report !== view?.report,
  );
  const first = due.find(({ done }) => done) ?? due[0];
  if (!first) alertOf("You have graded every report.");
  if (first || !view) await open((first ?? reports[0]).report);
}

async function listReports() {
  const items = (await overview()).map(({ report, size, done }, number) => ({
    label: `Report ${number + 1}`,
    detail: `${done} of ${size} subtasks graded`,
    choose: () => open(report),
  }));
  pick("Search the reports", (query) => matching(items, query));
}

function toggleMarkdown() {
  markdown.toggle();
  return open(view.report, view.at);
}

const commands = [
  { keys: ["u", "Ctrl+z"], does: "Undo", run: undo, menu: "Undo" },
  { keys: ["t"], does: "List the reports", run: listReports, menu: "Reports" },
  { keys: ["m"], does: "Show the report as plain text, or as Markdown", run: toggleMarkdown },
];

await next();
