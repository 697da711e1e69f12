-- Who jumps further from what the dialogue has already covered?
select
    speaker,
    count(*) as n_mentions,
    count(*) filter (distance_to_frontier > 0) / count(*) as share_beyond_frontier,
    avg(distance_to_frontier) filter (distance_to_frontier > 0) as mean_jump
from {{ ref('fct_mentions') }}
where distance_to_frontier is not null
group by speaker
order by speaker
