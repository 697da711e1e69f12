"""Each attempt's eight-layer graph of subtasks, responses and chunks (Section 3.7)."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from atwork.measures.semantic import SIZES
from atwork.report.results import Attempt, Results
from atwork.study.seeds import ATTEMPT

LAYERS = (
    "subtask",
    "response",
    *(f"transcript_{size}" for size in reversed(SIZES)),
    *(f"report_{size}" for size in SIZES),
)
# Node ids hold nothing that a user wrote.
SOURCES = """
    with texts as (
        select texts.* exclude (text, document), outline_order, subtasks.name
        from int_texts as texts left join dim_subtasks as subtasks using (subtask_id)
        semi join int_semantic_scores using (participant_id, task)
    ),
    chunks as (
        select texts.* exclude (n_words), chunks.* exclude (text_id),
            concat_ws('_', 'c' || text_id, size, chunk) as id
        from int_chunks as chunks inner join texts using (text_id)
    )
"""
NODES = f"""{SOURCES}
    select * exclude (place) from (
        select distinct participant_id, task, 's' || outline_order as id, 'subtask' as layer,
            concat_ws('  ', subtask_id, nullif(name, subtask_id)) as label, subtask_id,
            [outline_order] as place
        from texts where side = 'passage'
        union all by name
        select distinct participant_id, task, 'u' || turn as id, 'response' as layer,
            'Turn ' || turn as label, turn, [turn] as place
        from texts where side = 'passage'
        union all by name
        select participant_id, task, id,
            if(side = 'report', 'report_', 'transcript_') || size as layer,
            subtask_id, turn, text_id, first_word, n_words, if(?, text, null) as text,
            [turn, start_char, text_id, chunk] as place
        from chunks
    ) order by layer, place
"""
EDGES = f"""{SOURCES}
    select distinct participant_id, task, 's' || outline_order as source, 'u' || turn as target,
        'coding' as kind, null::double as weight
    from texts where side = 'passage'
    union all
    select participant_id, task, 'u' || turn, id, 'passage', null
    from chunks where side = 'passage' and size = {SIZES[-1]}
    union all
    select participant_id, task, concat_ws('_', 'c' || text_id, parent_size, parent),
        concat_ws('_', 'c' || text_id, child_size, child), 'hierarchy', weight
    from int_chunk_links inner join texts using (text_id)
    union all
    select participant_id, task, concat_ws('_', 'c' || passage_text_id, size, passage_chunk),
        concat_ws('_', 'c' || report_text_id, size, report_chunk), 'similarity', score
    from int_strongest_pairs
    order by kind, source, target
"""


@dataclass(frozen=True)
class SemanticGraph:
    """Within a layer, nodes are in reading order."""

    nodes: pl.DataFrame
    edges: pl.DataFrame


def semantic_graphs(results: Results) -> Callable[[Attempt], SemanticGraph | None]:
    nodes, edges = (
        frame.partition_by(ATTEMPT, as_dict=True, include_key=False)
        for frame in (results.frame(NODES, results.include_text), results.frame(EDGES))
    )
    return lambda who: SemanticGraph(nodes[who], edges[who]) if who in nodes else None
