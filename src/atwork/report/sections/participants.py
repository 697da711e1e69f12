"""Each participant's dialogue, semantic graph and report."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from atwork.report.blocks import Figure, Text, file_names
from atwork.report.drawings import Material, drawings
from atwork.report.figures.semantic_graph import MAX_SLOTS
from atwork.report.results import Results, Row
from atwork.report.semantic_graph import semantic_graphs
from atwork.report.traced import Traced, traced_reports

TIMELINE = (
    "The dialogue over the decomposition: the subtasks that were mentioned, under their parents. "
    "A shaded band starts where a subtask enters the frontier."
)
GRAPH = (
    "The semantic graph. Grey lines lead from subtasks to the responses coded with them, and from "
    "chunks to the smaller chunks that they overlap. A coloured line joins the most similar pair "
    "that the cross-encoder scored, for each subtask and chunk size. In a layer of more than "
    f"{MAX_SLOTS} chunks or responses, neighbours share a point. The GraphML file has every node, "
    "and up to three such pairs."
)


@dataclass(frozen=True)
class ParticipantView:
    """`row` is from dim_participants, with ai_share."""

    row: Row
    timeline: Figure | Text
    graph: Figure | Text
    report: Traced


def participants(results: Results, export: Callable[[str, str], None]) -> Iterator[ParticipantView]:
    """`export` is given each graph's file name and GraphML, which is too large to keep."""
    people = results.rows(
        """select dim_participants.*, ai_share from dim_participants
        left join fct_report_origins using (participant_id) order by cohort, participant_id"""
    )
    names = file_names([person["participant_id"] for person in people])
    turns = results.by_participant(
        "select participant_id, turn from fct_utterances group by all order by min(step)"
    )
    mentions = results.by_participant(
        """select participant_id, turn, speaker, subtask_id, in_frontier,
            list_contains(if(speaker = 'user', unanswered, unsolicited), subtask_id) as is_alone
        from fct_mentions inner join fct_turns using (participant_id, turn)
        order by step, subtask_id"""
    )
    graph_of, report_of = semantic_graphs(results), traced_reports(results)
    materials = [
        Material(
            who,
            results.subtasks,
            [row["turn"] for row in turns[who]],
            mentions[who],
            graph_of(who),
            results.is_synthetic,
        )
        for who in (person["participant_id"] for person in people)
    ]
    for person, drawn in zip(people, drawings(materials), strict=True):
        who = person["participant_id"]
        timeline: Figure | Text = Text("There is no transcript, so no timeline.")
        if drawn.timeline:
            timeline = Figure(f"timeline-{names[who]}", TIMELINE, drawn.timeline)
        elif person["n_turns"]:
            timeline = Text("The transcript has no subtask codes, so there is no timeline.")
        graph: Figure | Text = Text("A semantic graph needs coded responses and a report.")
        if drawn.graph:
            export(f"participant-{names[who]}", drawn.graphml)
            graph = Figure(f"graph-{names[who]}", GRAPH, drawn.graph)
        yield ParticipantView(person, timeline, graph, report_of(who))
