-- The SQL that the adapter writes for dbt's cross-database macros.
select
  {{ dbt.dateadd('day', 1, 'began') }} as next_day,
  {{ dbt.dateadd('month', 1, 'began') }} as next_month,
  {{ dbt.datediff('began', 'ended', 'day') }} as in_days,
  {{ dbt.datediff('began', 'ended', 'month') }} as in_months,
  {{ dbt.datediff('began', 'ended', 'hour') }} as in_hours,
  {{ dbt.date_trunc('month', 'began') }} as first_day,
  {{ dbt.last_day('began', 'month') }} as last_day,
  {{ dbt.split_part("'a|b'", "'|'", 2) }} as part,
  {{ dbt.right("'wax'", 2) }} as ending,
  {{ dbt.position("'a'", "'wax'") }} as place,
  '{{ dbt.escape_single_quotes("it's") }}' as quoted
from (select timestamp '2024-02-29 10:00:00' as began, timestamp '2024-03-02 10:00:00' as ended) t
