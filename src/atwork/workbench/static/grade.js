// The grading page: which report is open.

import { alertOf, bind, matching, opening, pick, preference } from "./page.js";
import { ReportView } from "./report.js";
import { ask, follow, undo, unsaved } from "./saving.js";

const markdown = preference("markdown");
let view, reports;

const pages = {
  open: (report, at) => (view?.report === report ? view.goTo(at ?? view.at) : show(report, at)),
  /** One that the grader has begun, or else the first that awaits them. */
  next: opening(async () => {
    const left = unsaved("report").add(view?.report);
    const due = (await overview()).filter((one) => one.done < one.size && !left.has(one.report));
    const first = due.find(({ done }) => done) ?? due[0];
    if (!first) alertOf("No other report awaits you.");
    if (first || !view) await show((first ?? reports[0]).report);
  }),
};

const show = opening(async (report, at) => {
  const text = await ask("text", { report, ...(markdown.isOn && { markdown: "" }) });
  const title = `Report ${reports.findIndex((one) => one.report === report) + 1} of ${reports.length}`;
  const next = new ReportView(report, title, text, pages);
  await follow(next);
  (view = next).show(at);
  bind([...view.commands, ...commands]);
});

async function overview() {
  const found = await ask("overview");
  document.title = `${found.grader} grades ${found.study}`;
  return (reports = found.reports);
}

async function listReports() {
  const items = (await overview()).map(({ report, size, done }, number) => ({
    label: `Report ${number + 1}`,
    detail: `${done} of ${size} subtasks graded`,
    choose: () => pages.open(report),
  }));
  pick("Search the reports", (query) => matching(items, query));
}

function toggleMarkdown() {
  markdown.toggle();
  return show(view.report, view.at);
}

const commands = [
  { keys: ["u", "Ctrl+z"], does: "Undo", run: undo, menu: "Undo" },
  { keys: ["t"], does: "List the reports", run: opening(listReports), menu: "Reports" },
  { keys: ["m"], does: "Show the report as plain text, or as Markdown", run: toggleMarkdown },
];

await pages.next();
