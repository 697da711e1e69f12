// Shows a traced span's source. Text enters the page only as text nodes.
"use strict";
const names = JSON.parse(document.getElementById("names").textContent);

function showSource(span) {
  const view = span.closest(".traced");
  const [key, start, end, origin, subtasks] = JSON.parse(span.dataset.source);
  const [turn, speaker] = key.split(" ");
  // Offsets count code points, and a string's own indices do not.
  const letters = Array.from(JSON.parse(view.querySelector("script").textContent)[key]);
  const mark = document.createElement("mark");
  mark.textContent = letters.slice(start, end).join("");
  const utterance = view.querySelector(".utterance");
  utterance.replaceChildren(letters.slice(0, start).join(""), mark, letters.slice(end).join(""));

  const side = speaker === "user" ? "prompt" : "response";
  const coded = subtasks.map((id) => names.subtasks[id]).join("; ");
  const lead = span.classList.contains("number")
    ? "This value first appears in"
    : `${names.origins[origin][0]}. The source is`;
  view.querySelector(".source .note").textContent =
    `${lead} the ${side} of turn ${turn}` + (coded ? `, coded as ${coded}.` : ".");
  view.querySelector(".chosen")?.classList.remove("chosen");
  span.classList.add("chosen");
  utterance.scrollTop = mark.offsetTop - utterance.clientHeight / 3;
}

for (const type of ["click", "keydown"]) {
  document.addEventListener(type, (event) => {
    const span = event.target.closest("[data-source]");
    if (span && (type === "click" || event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      showSource(span);
    }
  });
}
