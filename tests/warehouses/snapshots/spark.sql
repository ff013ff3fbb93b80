select 1 from market.fruit limit 0;

select cast('it\'s \\ "é"\n$\{x} -- 100%' as string), cast(`Odd name` as string) from (select 7 as `Odd name`) firedamp_one;

select cast((xxhash64(isnull('a'), 'a', isnull(cast(null as string)), cast(null as string)) & 9223372036854775807) <> (xxhash64(isnull(cast(null as string)), cast(null as string), isnull('a'), 'a') & 9223372036854775807) as string), cast((xxhash64(isnull('a'), 'a') & 9223372036854775807) >= 0 as string), cast(md5('a') as string) from (select 1 as one) firedamp_one;

select cast(regexp_replace('ab-ab', '(a)b', '$1x') as string), cast(split_part('a,b', ',', 2) as string), cast(lpad(translate('19', '1', '2'), 3, '0') as string) from (select 1 as one) firedamp_one;

select cast(count(*) as string), cast(max(piece) as string) from (select explode(split('a,c,b', ',')) as piece) firedamp_parts;

select cast(cast(timestamp '2026-01-31 22:00:00' + interval '5' hour as date) as string), cast(cast(date '2026-01-31' - interval '1' year as date) as string), cast(cast(timestamp '2026-01-31 22:00:00' + interval '1' day * one as date) as string) from (select 1 as one) firedamp_one;

select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when num is null then n else 0 end) as bigint),
  count(num),
  cast(sum(cast(cast(case when num is not null then (xxhash64(isnull(num), num, isnull(tie), tie) & 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(case when x is not null then n else 0 end) as bigint),
  cast(sum(case when x = 0 then n else 0 end) as bigint),
  cast(sum(case when x < 0 then n else 0 end) as bigint),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(null as bigint),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as double) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as double) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(null as string),
  cast(null as string),
  min(case when running * 100 >= total * 5 then x end),
  min(case when running * 100 >= total * 25 then x end),
  min(case when running * 100 >= total * 50 then x end),
  min(case when running * 100 >= total * 75 then x end),
  min(case when running * 100 >= total * 95 then x end)
from (select *, case when above > span * 1e-19 then above / span else 0 end as place from (
  select *, sum(case when x is not null then n end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and current row) as running,
    sum(case when x is not null then n end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as total,
    case when abs(x) < 1e-280 then 0 else x / 2 end - min(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as above,
    max(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) - min(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as span
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as double) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc('day', from_utc_timestamp(`Column 0`, 'Australia/Sydney')) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', from_utc_timestamp(`Column 0`, 'Australia/Sydney')) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then unix_micros(cast(`Column 0` as timestamp)) / 1e6 end as num,
    case firedamp_nth when 1 then cast(0 as bigint) end as tie
  from (select * from (select cast('2026-03-01 12:59:00+00:00' as timestamp) as `Column 0` union all select cast('2026-03-01 13:00:00+00:00' as timestamp) as `Column 0`) firedamp_literal) firedamp_scanned cross join range(1, 2) as firedamp_numbers (firedamp_nth)) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket;

select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when num is null then n else 0 end) as bigint),
  count(num),
  cast(sum(cast(cast(case when num is not null then (xxhash64(isnull(num), num, isnull(tie), tie) & 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(case when x is not null then n else 0 end) as bigint),
  cast(sum(case when x = 0 then n else 0 end) as bigint),
  cast(sum(case when x < 0 then n else 0 end) as bigint),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(null as bigint),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as double) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as double) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(null as string),
  cast(null as string),
  min(case when running * 100 >= total * 5 then x end),
  min(case when running * 100 >= total * 25 then x end),
  min(case when running * 100 >= total * 50 then x end),
  min(case when running * 100 >= total * 75 then x end),
  min(case when running * 100 >= total * 95 then x end)
from (select *, case when above > span * 1e-19 then above / span else 0 end as place from (
  select *, sum(case when x is not null then n end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and current row) as running,
    sum(case when x is not null then n end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as total,
    case when abs(x) < 1e-280 then 0 else x / 2 end - min(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as above,
    max(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) - min(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as span
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as double) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc('week', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('week', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then unix_micros(cast(`Column 0` as timestamp)) / 1e6 end as num,
    case firedamp_nth when 1 then cast(0 as bigint) end as tie
  from (select * from (select cast('2026-03-01' as date) as `Column 0` union all select cast('2026-03-02' as date) as `Column 0`) firedamp_literal) firedamp_scanned cross join range(1, 2) as firedamp_numbers (firedamp_nth)) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket;

select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when txt is null then n else 0 end) as bigint),
  count(txt),
  cast(sum(cast(cast(case when txt is not null then (xxhash64(isnull(txt), txt) & 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(case when t is not null then n else 0 end) as bigint),
  cast(sum(case when t = '' then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(sum(case when t rlike '[A-Z]' then n else 0 end) as bigint),
  cast(sum(case when t rlike '[a-z]' then n else 0 end) as bigint),
  cast(sum(case when substr(t, 1, 1) in (' ', chr(9), chr(10), chr(13)) or substr(t, length(t), 1) in (' ', chr(9), chr(10), chr(13)) then n else 0 end) as bigint),
  cast(min(length(t)) as double),
  cast(max(length(t)) as double),
  cast(sum(cast(cast(length(t) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(cast(cast(cast(length(t) as bigint) * length(t) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  substr(min(t), 1, 100),
  substr(max(t), 1, 100),
  cast(null as double),
  cast(null as double),
  cast(null as double),
  cast(null as double),
  cast(null as double)
from (select *, case when col in (-1, 0) then txt end as t from (
  select col, txt, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc('day', try_cast(case when trim(cast(`Column 0` as string)) rlike '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}' then substr(trim(cast(`Column 0` as string)), 1, 10) || ' ' || substr(trim(cast(`Column 0` as string)), 12, 5) || ':00' when trim(cast(`Column 0` as string)) rlike '^[0-9]{4}-[0-9]{2}-[0-9]{2}' then substr(trim(cast(`Column 0` as string)), 1, 10) end as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', try_cast(case when trim(cast(`Column 0` as string)) rlike '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}' then substr(trim(cast(`Column 0` as string)), 1, 10) || ' ' || substr(trim(cast(`Column 0` as string)), 12, 5) || ':00' when trim(cast(`Column 0` as string)) rlike '^[0-9]{4}-[0-9]{2}-[0-9]{2}' then substr(trim(cast(`Column 0` as string)), 1, 10) end as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then cast(`Column 0` as string) end as txt
  from (select * from (select cast('2026-03-09T10:00:00' as string) as `Column 0` union all select cast('2026-02-30' as string) as `Column 0`) firedamp_literal) firedamp_scanned cross join range(1, 2) as firedamp_numbers (firedamp_nth)) cells
  group by grouping sets ((col, txt, bucket), (col, txt))) tallies) readable
group by col, is_whole, bucket;

select col, bucket, txt, count(*)
from (select case when unix_micros(cast(date_trunc('day', try_cast(case when trim(cast(`Column 0` as string)) rlike '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}' then substr(trim(cast(`Column 0` as string)), 1, 10) || ' ' || substr(trim(cast(`Column 0` as string)), 12, 5) || ':00' when trim(cast(`Column 0` as string)) rlike '^[0-9]{4}-[0-9]{2}-[0-9]{2}' then substr(trim(cast(`Column 0` as string)), 1, 10) end as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', try_cast(case when trim(cast(`Column 0` as string)) rlike '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}' then substr(trim(cast(`Column 0` as string)), 1, 10) || ' ' || substr(trim(cast(`Column 0` as string)), 12, 5) || ':00' when trim(cast(`Column 0` as string)) rlike '^[0-9]{4}-[0-9]{2}-[0-9]{2}' then substr(trim(cast(`Column 0` as string)), 1, 10) end as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then substr(cast(`Column 0` as string), 1, 100) end as txt
  from (select * from (select cast('2026-03-09T10:00:00' as string) as `Column 0` union all select cast('2026-02-30' as string) as `Column 0`) firedamp_literal) firedamp_scanned cross join range(1, 2) as firedamp_numbers (firedamp_nth)) cells
where txt is not null
group by col, bucket, txt;

select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when num is null then n else 0 end) as bigint),
  count(num),
  cast(sum(cast(cast(case when num is not null then (xxhash64(isnull(num), num, isnull(tie), tie) & 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(case when x is not null then n else 0 end) as bigint),
  cast(sum(case when x = 0 then n else 0 end) as bigint),
  cast(sum(case when x < 0 then n else 0 end) as bigint),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(null as bigint),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as double) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as double) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(null as string),
  cast(null as string),
  min(case when running * 100 >= total * 5 then x end),
  min(case when running * 100 >= total * 25 then x end),
  min(case when running * 100 >= total * 50 then x end),
  min(case when running * 100 >= total * 75 then x end),
  min(case when running * 100 >= total * 95 then x end)
from (select *, case when above > span * 1e-19 then above / span else 0 end as place from (
  select *, sum(case when x is not null then n end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and current row) as running,
    sum(case when x is not null then n end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as total,
    case when abs(x) < 1e-280 then 0 else x / 2 end - min(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as above,
    max(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) - min(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as span
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as double) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 when 2 then 1 when 3 then 2 when 4 then 3 when 5 then 5 end as col,
    case firedamp_nth when 1 then unix_micros(cast(`Column 0` as timestamp)) / 1e6 when 2 then cast(`Column 1` as double) when 3 then cast(`Column 2` as double) + 0 when 4 then cast(`Column 3` as double) when 5 then cast(cast(`Column 5` as integer) as double) end as num,
    case firedamp_nth when 1 then cast(0 as bigint) when 2 then `Column 1` when 3 then cast(0 as bigint) when 4 then (xxhash64(isnull(`Column 3`), `Column 3`) & 9223372036854775807) when 5 then cast(0 as bigint) end as tie
  from (select * from (select cast('2026-03-01' as date) as `Column 0`, cast('9007199254740992' as bigint) as `Column 1`, cast('-1.5' as double) as `Column 2`, cast('1.25' as decimal(28, 6)) as `Column 3`, cast('Tea ' as string) as `Column 4`, cast('true' as boolean) as `Column 5` union all select cast('2026-03-01' as date) as `Column 0`, cast('9007199254740993' as bigint) as `Column 1`, cast('NaN' as double) as `Column 2`, cast('0' as decimal(28, 6)) as `Column 3`, cast('' as string) as `Column 4`, cast('false' as boolean) as `Column 5` union all select cast('2026-03-02' as date) as `Column 0`, cast(null as bigint) as `Column 1`, cast('4.5' as double) as `Column 2`, cast('1.75' as decimal(28, 6)) as `Column 3`, cast(null as string) as `Column 4`, cast('true' as boolean) as `Column 5`) firedamp_literal) firedamp_scanned cross join range(1, 6) as firedamp_numbers (firedamp_nth)) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket
union all
select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when txt is null then n else 0 end) as bigint),
  count(txt),
  cast(sum(cast(cast(case when txt is not null then (xxhash64(isnull(txt), txt) & 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(case when t is not null then n else 0 end) as bigint),
  cast(sum(case when t = '' then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(sum(case when t rlike '[A-Z]' then n else 0 end) as bigint),
  cast(sum(case when t rlike '[a-z]' then n else 0 end) as bigint),
  cast(sum(case when substr(t, 1, 1) in (' ', chr(9), chr(10), chr(13)) or substr(t, length(t), 1) in (' ', chr(9), chr(10), chr(13)) then n else 0 end) as bigint),
  cast(min(length(t)) as double),
  cast(max(length(t)) as double),
  cast(sum(cast(cast(length(t) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(cast(cast(cast(length(t) as bigint) * length(t) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  substr(min(t), 1, 100),
  substr(max(t), 1, 100),
  cast(null as double),
  cast(null as double),
  cast(null as double),
  cast(null as double),
  cast(null as double)
from (select *, case when col in (-1, 4) then txt end as t from (
  select col, txt, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 4 end as col,
    case firedamp_nth when 1 then cast(`Column 4` as string) end as txt
  from (select * from (select cast('2026-03-01' as date) as `Column 0`, cast('9007199254740992' as bigint) as `Column 1`, cast('-1.5' as double) as `Column 2`, cast('1.25' as decimal(28, 6)) as `Column 3`, cast('Tea ' as string) as `Column 4`, cast('true' as boolean) as `Column 5` union all select cast('2026-03-01' as date) as `Column 0`, cast('9007199254740993' as bigint) as `Column 1`, cast('NaN' as double) as `Column 2`, cast('0' as decimal(28, 6)) as `Column 3`, cast('' as string) as `Column 4`, cast('false' as boolean) as `Column 5` union all select cast('2026-03-02' as date) as `Column 0`, cast(null as bigint) as `Column 1`, cast('4.5' as double) as `Column 2`, cast('1.75' as decimal(28, 6)) as `Column 3`, cast(null as string) as `Column 4`, cast('true' as boolean) as `Column 5`) firedamp_literal) firedamp_scanned cross join range(1, 2) as firedamp_numbers (firedamp_nth)) cells
  group by grouping sets ((col, txt, bucket), (col, txt))) tallies) readable
group by col, is_whole, bucket;

select col, bucket, txt, count(*)
from (select case when unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 1 when 2 then 4 when 3 then 5 end as col,
    case firedamp_nth when 1 then substr(cast(`Column 1` as string), 1, 100) when 2 then substr(cast(`Column 4` as string), 1, 100) when 3 then substr(cast(`Column 5` as string), 1, 100) end as txt
  from (select * from (select cast('2026-03-01' as date) as `Column 0`, cast('9007199254740992' as bigint) as `Column 1`, cast('-1.5' as double) as `Column 2`, cast('1.25' as decimal(28, 6)) as `Column 3`, cast('Tea ' as string) as `Column 4`, cast('true' as boolean) as `Column 5` union all select cast('2026-03-01' as date) as `Column 0`, cast('9007199254740993' as bigint) as `Column 1`, cast('NaN' as double) as `Column 2`, cast('0' as decimal(28, 6)) as `Column 3`, cast('' as string) as `Column 4`, cast('false' as boolean) as `Column 5` union all select cast('2026-03-02' as date) as `Column 0`, cast(null as bigint) as `Column 1`, cast('4.5' as double) as `Column 2`, cast('1.75' as decimal(28, 6)) as `Column 3`, cast(null as string) as `Column 4`, cast('true' as boolean) as `Column 5`) firedamp_literal) firedamp_scanned cross join range(1, 4) as firedamp_numbers (firedamp_nth)) cells
where txt is not null
group by col, bucket, txt;

select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when num is null then n else 0 end) as bigint),
  count(num),
  cast(sum(cast(cast(case when num is not null then (xxhash64(isnull(num), num, isnull(tie), tie) & 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(case when x is not null then n else 0 end) as bigint),
  cast(sum(case when x = 0 then n else 0 end) as bigint),
  cast(sum(case when x < 0 then n else 0 end) as bigint),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(null as bigint),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as double) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as double) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(null as string),
  cast(null as string),
  min(case when running * 100 >= total * 5 then x end),
  min(case when running * 100 >= total * 25 then x end),
  min(case when running * 100 >= total * 50 then x end),
  min(case when running * 100 >= total * 75 then x end),
  min(case when running * 100 >= total * 95 then x end)
from (select *, case when above > span * 1e-19 then above / span else 0 end as place from (
  select *, sum(case when x is not null then n end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and current row) as running,
    sum(case when x is not null then n end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as total,
    case when abs(x) < 1e-280 then 0 else x / 2 end - min(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as above,
    max(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) - min(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as span
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as double) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then unix_micros(cast(`Column 0` as timestamp)) / 1e6 end as num,
    case firedamp_nth when 1 then cast(0 as bigint) end as tie
  from (select * from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) firedamp_scanned cross join range(1, 2) as firedamp_numbers (firedamp_nth)) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket
union all
select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when txt is null then n else 0 end) as bigint),
  count(txt),
  cast(sum(cast(cast(case when txt is not null then (xxhash64(isnull(txt), txt) & 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(case when t is not null then n else 0 end) as bigint),
  cast(sum(case when t = '' then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(sum(case when t rlike '[A-Z]' then n else 0 end) as bigint),
  cast(sum(case when t rlike '[a-z]' then n else 0 end) as bigint),
  cast(sum(case when substr(t, 1, 1) in (' ', chr(9), chr(10), chr(13)) or substr(t, length(t), 1) in (' ', chr(9), chr(10), chr(13)) then n else 0 end) as bigint),
  cast(min(length(t)) as double),
  cast(max(length(t)) as double),
  cast(sum(cast(cast(length(t) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(cast(cast(cast(length(t) as bigint) * length(t) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  substr(min(t), 1, 100),
  substr(max(t), 1, 100),
  cast(null as double),
  cast(null as double),
  cast(null as double),
  cast(null as double),
  cast(null as double)
from (select *, case when col in (-1, 1) then txt end as t from (
  select col, txt, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 1 end as col,
    case firedamp_nth when 1 then cast(`Column 1` as string) end as txt
  from (select * from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) firedamp_scanned cross join range(1, 2) as firedamp_numbers (firedamp_nth)) cells
  group by grouping sets ((col, txt, bucket), (col, txt))) tallies) readable
group by col, is_whole, bucket;

select col, bucket, txt, count(*)
from (select case when unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 1 end as col,
    case firedamp_nth when 1 then substr(cast(`Column 1` as string), 1, 100) end as txt
  from (select * from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) firedamp_scanned cross join range(1, 2) as firedamp_numbers (firedamp_nth)) cells
where txt is not null
group by col, bucket, txt;

select doc, count(*) from (select `Column 1` as doc from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) docs
where mod((xxhash64(isnull(doc), doc) & 9223372036854775807), 1) = 0 and length(doc) <= 100000 group by doc order by (xxhash64(isnull(doc), doc) & 9223372036854775807), doc limit 800;

select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when num is null then n else 0 end) as bigint),
  count(num),
  cast(sum(cast(cast(case when num is not null then (xxhash64(isnull(num), num, isnull(tie), tie) & 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(case when x is not null then n else 0 end) as bigint),
  cast(sum(case when x = 0 then n else 0 end) as bigint),
  cast(sum(case when x < 0 then n else 0 end) as bigint),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(null as bigint),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as double) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as double) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(null as string),
  cast(null as string),
  min(case when running * 100 >= total * 5 then x end),
  min(case when running * 100 >= total * 25 then x end),
  min(case when running * 100 >= total * 50 then x end),
  min(case when running * 100 >= total * 75 then x end),
  min(case when running * 100 >= total * 95 then x end)
from (select *, case when above > span * 1e-19 then above / span else 0 end as place from (
  select *, sum(case when x is not null then n end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and current row) as running,
    sum(case when x is not null then n end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as total,
    case when abs(x) < 1e-280 then 0 else x / 2 end - min(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as above,
    max(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) - min(case when abs(x) < 1e-280 then 0 else x / 2 end) over (partition by col, is_whole, bucket order by x rows between unbounded preceding and unbounded following) as span
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as double) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 when 2 then 1 when 3 then 2 when 4 then 4 end as col,
    case firedamp_nth when 1 then unix_micros(cast(`Column 0` as timestamp)) / 1e6 when 2 then cast(`firedamp_field_0` as double) + 0 when 3 then cast(cast(`firedamp_field_1` as integer) as double) when 4 then cast(`firedamp_field_3` as double) end as num,
    case firedamp_nth when 1 then cast(0 as bigint) when 2 then cast(0 as bigint) when 3 then cast(0 as bigint) when 4 then `firedamp_field_3` end as tie
  from (select * from (select *,
    from_json(firedamp_parsed_0, 'struct<`box`:struct<`kg`:double>>').`box`.`kg` as firedamp_field_0,
    from_json(firedamp_parsed_0, 'struct<`gift`:boolean>').`gift` as firedamp_field_1,
    case when from_json(firedamp_parsed_0, 'struct<`note`:double>').`note` is null and from_json(firedamp_parsed_0, 'struct<`note`:boolean>').`note` is null then from_json(firedamp_parsed_0, 'struct<`note`:string>').`note` end as firedamp_field_2,
    case when from_json(firedamp_parsed_0, 'struct<`tags`:array<string>>').`tags` is not null then size(from_json(firedamp_parsed_0, 'struct<`tags`:array<string>>').`tags`) end as firedamp_field_3
  from (select *, `Column 1` as firedamp_parsed_0 from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) parsed) with_fields) firedamp_scanned cross join range(1, 5) as firedamp_numbers (firedamp_nth)) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket
union all
select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when txt is null then n else 0 end) as bigint),
  count(txt),
  cast(sum(cast(cast(case when txt is not null then (xxhash64(isnull(txt), txt) & 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(case when t is not null then n else 0 end) as bigint),
  cast(sum(case when t = '' then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(sum(case when t rlike '[A-Z]' then n else 0 end) as bigint),
  cast(sum(case when t rlike '[a-z]' then n else 0 end) as bigint),
  cast(sum(case when substr(t, 1, 1) in (' ', chr(9), chr(10), chr(13)) or substr(t, length(t), 1) in (' ', chr(9), chr(10), chr(13)) then n else 0 end) as bigint),
  cast(min(length(t)) as double),
  cast(max(length(t)) as double),
  cast(sum(cast(cast(length(t) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  cast(sum(cast(cast(cast(length(t) as bigint) * length(t) as decimal(19, 0)) * n as decimal(36, 0))) as string),
  substr(min(t), 1, 100),
  substr(max(t), 1, 100),
  cast(null as double),
  cast(null as double),
  cast(null as double),
  cast(null as double),
  cast(null as double)
from (select *, case when col in (-1, 3) then txt end as t from (
  select col, txt, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 3 end as col,
    case firedamp_nth when 1 then cast(`firedamp_field_2` as string) end as txt
  from (select * from (select *,
    from_json(firedamp_parsed_0, 'struct<`box`:struct<`kg`:double>>').`box`.`kg` as firedamp_field_0,
    from_json(firedamp_parsed_0, 'struct<`gift`:boolean>').`gift` as firedamp_field_1,
    case when from_json(firedamp_parsed_0, 'struct<`note`:double>').`note` is null and from_json(firedamp_parsed_0, 'struct<`note`:boolean>').`note` is null then from_json(firedamp_parsed_0, 'struct<`note`:string>').`note` end as firedamp_field_2,
    case when from_json(firedamp_parsed_0, 'struct<`tags`:array<string>>').`tags` is not null then size(from_json(firedamp_parsed_0, 'struct<`tags`:array<string>>').`tags`) end as firedamp_field_3
  from (select *, `Column 1` as firedamp_parsed_0 from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) parsed) with_fields) firedamp_scanned cross join range(1, 2) as firedamp_numbers (firedamp_nth)) cells
  group by grouping sets ((col, txt, bucket), (col, txt))) tallies) readable
group by col, is_whole, bucket;

select col, bucket, txt, count(*)
from (select case when unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    case firedamp_nth when 1 then 2 when 2 then 3 when 3 then 4 end as col,
    case firedamp_nth when 1 then substr(cast(`firedamp_field_1` as string), 1, 100) when 2 then substr(cast(`firedamp_field_2` as string), 1, 100) when 3 then substr(cast(`firedamp_field_3` as string), 1, 100) end as txt
  from (select * from (select *,
    from_json(firedamp_parsed_0, 'struct<`box`:struct<`kg`:double>>').`box`.`kg` as firedamp_field_0,
    from_json(firedamp_parsed_0, 'struct<`gift`:boolean>').`gift` as firedamp_field_1,
    case when from_json(firedamp_parsed_0, 'struct<`note`:double>').`note` is null and from_json(firedamp_parsed_0, 'struct<`note`:boolean>').`note` is null then from_json(firedamp_parsed_0, 'struct<`note`:string>').`note` end as firedamp_field_2,
    case when from_json(firedamp_parsed_0, 'struct<`tags`:array<string>>').`tags` is not null then size(from_json(firedamp_parsed_0, 'struct<`tags`:array<string>>').`tags`) end as firedamp_field_3
  from (select *, `Column 1` as firedamp_parsed_0 from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) parsed) with_fields) firedamp_scanned cross join range(1, 4) as firedamp_numbers (firedamp_nth)) cells
where txt is not null
group by col, bucket, txt;

select bucket, cast(`key_4` as string), grouping(key_4), cast(sum(sum_0) as bigint), cast(sum(sum_1) as bigint), cast(sum(sum_2) as bigint), cast(sum(sum_3) as bigint), cast(sum(sum_4) as bigint), cast(sum(sum_5) as bigint)
from (select bucket, key_4, count(*) as sum_0, sum(size_2) as sum_1, sum(size_2 * size_2) as sum_2, count(case when not value_3 then 1 end) as sum_3, sum(size_5) as sum_4, sum(size_5 * size_5) as sum_5
  from (select case when unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc('day', cast(`Column 0` as timestamp)) as timestamp)) / 1e6 as bigint) end as bucket,
    `firedamp_field_2` as key_4,
    `Column 0` as value_0,
    cast(`Column 1` as string) as value_1,
    `firedamp_field_0` as value_2,
    cast(ln(abs(cast(`firedamp_field_0` as double))) * 256 as bigint) as size_2,
    `firedamp_field_1` as value_3,
    cast(`firedamp_field_2` as string) as value_4,
    `firedamp_field_3` as value_5,
    cast(ln(abs(cast(`firedamp_field_3` as double))) * 256 as bigint) as size_5
  from (select *,
    from_json(firedamp_parsed_0, 'struct<`box`:struct<`kg`:double>>').`box`.`kg` as firedamp_field_0,
    from_json(firedamp_parsed_0, 'struct<`gift`:boolean>').`gift` as firedamp_field_1,
    case when from_json(firedamp_parsed_0, 'struct<`note`:double>').`note` is null and from_json(firedamp_parsed_0, 'struct<`note`:boolean>').`note` is null then from_json(firedamp_parsed_0, 'struct<`note`:string>').`note` end as firedamp_field_2,
    case when from_json(firedamp_parsed_0, 'struct<`tags`:array<string>>').`tags` is not null then size(from_json(firedamp_parsed_0, 'struct<`tags`:array<string>>').`tags`) end as firedamp_field_3
  from (select *, `Column 1` as firedamp_parsed_0 from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) parsed) with_fields
  where `Column 0` >= date '2026-03-01' or `Column 0` is null) scanned where bucket in (1772323200, 1772409600)
  group by bucket, key_4) cells
group by grouping sets ((bucket), (bucket, key_4));

with firedamp_inner as (
with own as (select n from range(1, 4) as firedamp_numbers (n)) select * from own
)
select * from (select 0 as firedamp_question, row_number() over (order by n desc) as firedamp_place, cast(n as string) as firedamp_0, cast(null as string) as firedamp_1 from range(1, 4) as firedamp_numbers (n) order by n desc limit 2
) firedamp_answer
union all select * from (select 1 as firedamp_question, 0 as firedamp_place, cast(count(*) as string) as firedamp_0, cast(count(*) > 1 as string) as firedamp_1 from firedamp_inner
) firedamp_answer;

create schema `firedamp_scratch__0`;

create table `firedamp_scratch__0`.firedamp_mark using parquet as select 1 as format, '' as run, ' as started;

create table `firedamp_scratch__0`.`probe` using parquet as
select 1 as id
;

create or replace view `firedamp_scratch__0`.`probe_view` as
select * from `firedamp_scratch__0`.`probe`
;

describe query select * from `firedamp_scratch__0`.`probe_view`;

explain cost select max(id) from `firedamp_scratch__0`.`probe`;

select cast(null as string), count(*), cast(sum(cast((xxhash64(isnull(_metadata.file_path), _metadata.file_path, isnull(_metadata.file_size), _metadata.file_size, isnull(_metadata.file_modification_time), _metadata.file_modification_time) & 9223372036854775807) as decimal(38, 0))) as string) from `firedamp_scratch__0`.`probe` group by 1 order by 1;

insert into `firedamp_scratch__0`.`probe` select 2;

select cast(null as string), count(*), cast(sum(cast((xxhash64(isnull(_metadata.file_path), _metadata.file_path, isnull(_metadata.file_size), _metadata.file_size, isnull(_metadata.file_modification_time), _metadata.file_modification_time) & 9223372036854775807) as decimal(38, 0))) as string) from `firedamp_scratch__0`.`probe` group by 1 order by 1;

show schemas;

drop schema if exists `firedamp_scratch__0` cascade