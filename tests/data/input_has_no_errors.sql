-- The gate: every result waits for this test.
select message from {{ ref('dq_problems') }}
where severity = 'error'
