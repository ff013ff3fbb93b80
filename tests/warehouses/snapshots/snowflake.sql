select 1 from analytics.market.fruit limit 0;

select cast('it\'s \\ "é"\n${x} -- 100%' as varchar), cast("Odd name" as varchar) from (select 7 as "Odd name") firedamp_one;

select cast(bitand(hash('a', cast(null as varchar)), 9223372036854775807) <> bitand(hash(cast(null as varchar), 'a'), 9223372036854775807) as varchar), cast(bitand(hash('a'), 9223372036854775807) >= 0 as varchar), cast(md5('a') as varchar) from (select 1 as one) firedamp_one;

select cast(regexp_replace('ab-ab', '(a)b', '\\1x') as varchar), cast(split_part('a,b', ',', 2) as varchar), cast(lpad(translate('19', '1', '2'), 3, '0') as varchar) from (select 1 as one) firedamp_one;

select cast(count(*) as varchar), cast(max(piece) as varchar) from (select cast(part.value as varchar) as piece from table(flatten(input => split('a,c,b', ','))) part) firedamp_parts;

select cast(cast(dateadd(hour, 5, cast('2026-01-31 22:00:00' as timestamp_ntz)) as date) as varchar), cast(cast(dateadd(year, -1, date '2026-01-31') as date) as varchar), cast(cast(dateadd(day, one, cast('2026-01-31 22:00:00' as timestamp_ntz)) as date) as varchar) from (select 1 as one) firedamp_one;

select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when num is null then n else 0 end) as bigint),
  count(num),
  cast(sum(cast(cast(case when num is not null then bitand(hash(num, tie), 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(case when x is not null then n else 0 end) as bigint),
  cast(sum(case when x = 0 then n else 0 end) as bigint),
  cast(sum(case when x < 0 then n else 0 end) as bigint),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(null as bigint),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as double precision) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as double precision) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(null as varchar),
  cast(null as varchar),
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
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as double precision) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when cast(date_part(epoch_microsecond, date_trunc('day', cast(convert_timezone('Australia/Sydney', "Column 0") as timestamp_ntz))) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', cast(convert_timezone('Australia/Sydney', "Column 0") as timestamp_ntz))) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then cast(date_part(epoch_microsecond, "Column 0") as double precision) / 1000000 end as num,
    case firedamp_nth when 1 then cast(0 as bigint) end as tie
  from (select * from (select cast('2026-03-01 12:59:00+00:00' as timestamp_tz) as "Column 0" union all select cast('2026-03-01 13:00:00+00:00' as timestamp_tz) as "Column 0") firedamp_literal) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 1))) firedamp_numbers) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket;

select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when num is null then n else 0 end) as bigint),
  count(num),
  cast(sum(cast(cast(case when num is not null then bitand(hash(num, tie), 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(case when x is not null then n else 0 end) as bigint),
  cast(sum(case when x = 0 then n else 0 end) as bigint),
  cast(sum(case when x < 0 then n else 0 end) as bigint),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(null as bigint),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as double precision) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as double precision) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(null as varchar),
  cast(null as varchar),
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
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as double precision) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when cast(date_part(epoch_microsecond, dateadd(day, 1 - dayofweekiso(cast("Column 0" as timestamp_ntz)), date_trunc('day', cast("Column 0" as timestamp_ntz)))) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, dateadd(day, 1 - dayofweekiso(cast("Column 0" as timestamp_ntz)), date_trunc('day', cast("Column 0" as timestamp_ntz)))) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then cast(date_part(epoch_microsecond, cast("Column 0" as timestamp_ntz)) as double precision) / 1000000 end as num,
    case firedamp_nth when 1 then cast(0 as bigint) end as tie
  from (select * from (select cast('2026-03-01' as date) as "Column 0" union all select cast('2026-03-02' as date) as "Column 0") firedamp_literal) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 1))) firedamp_numbers) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket;

select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when txt is null then n else 0 end) as bigint),
  count(txt),
  cast(sum(cast(cast(case when txt is not null then bitand(hash(txt), 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(case when t is not null then n else 0 end) as bigint),
  cast(sum(case when t = '' then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(sum(case when regexp_instr(t, '[A-Z]') > 0 then n else 0 end) as bigint),
  cast(sum(case when regexp_instr(t, '[a-z]') > 0 then n else 0 end) as bigint),
  cast(sum(case when substr(t, 1, 1) in (' ', chr(9), chr(10), chr(13)) or substr(t, length(t), 1) in (' ', chr(9), chr(10), chr(13)) then n else 0 end) as bigint),
  cast(min(length(t)) as double precision),
  cast(max(length(t)) as double precision),
  cast(sum(cast(cast(length(t) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(cast(cast(cast(length(t) as bigint) * length(t) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  substr(min(t), 1, 100),
  substr(max(t), 1, 100),
  cast(null as double precision),
  cast(null as double precision),
  cast(null as double precision),
  cast(null as double precision),
  cast(null as double precision)
from (select *, case when col in (-1, 0) then txt end as t from (
  select col, txt, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when cast(date_part(epoch_microsecond, date_trunc('day', case when try_to_date(substr(case when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) || ' ' || substr(trim(cast("Column 0" as varchar)), 12, 5) || ':00' when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) end, 1, 10)) is not null then try_cast(case when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) || ' ' || substr(trim(cast("Column 0" as varchar)), 12, 5) || ':00' when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) end as timestamp_ntz) end)) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', case when try_to_date(substr(case when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) || ' ' || substr(trim(cast("Column 0" as varchar)), 12, 5) || ':00' when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) end, 1, 10)) is not null then try_cast(case when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) || ' ' || substr(trim(cast("Column 0" as varchar)), 12, 5) || ':00' when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) end as timestamp_ntz) end)) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then cast("Column 0" as varchar) end as txt
  from (select * from (select cast('2026-03-09T10:00:00' as varchar) as "Column 0" union all select cast('2026-02-30' as varchar) as "Column 0") firedamp_literal) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 1))) firedamp_numbers) cells
  group by grouping sets ((col, txt, bucket), (col, txt))) tallies) readable
group by col, is_whole, bucket;

select col, bucket, txt, count(*)
from (select case when cast(date_part(epoch_microsecond, date_trunc('day', case when try_to_date(substr(case when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) || ' ' || substr(trim(cast("Column 0" as varchar)), 12, 5) || ':00' when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) end, 1, 10)) is not null then try_cast(case when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) || ' ' || substr(trim(cast("Column 0" as varchar)), 12, 5) || ':00' when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) end as timestamp_ntz) end)) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', case when try_to_date(substr(case when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) || ' ' || substr(trim(cast("Column 0" as varchar)), 12, 5) || ':00' when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) end, 1, 10)) is not null then try_cast(case when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) || ' ' || substr(trim(cast("Column 0" as varchar)), 12, 5) || ':00' when regexp_instr(trim(cast("Column 0" as varchar)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}') > 0 then substr(trim(cast("Column 0" as varchar)), 1, 10) end as timestamp_ntz) end)) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then substr(cast("Column 0" as varchar), 1, 100) end as txt
  from (select * from (select cast('2026-03-09T10:00:00' as varchar) as "Column 0" union all select cast('2026-02-30' as varchar) as "Column 0") firedamp_literal) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 1))) firedamp_numbers) cells
where txt is not null
group by col, bucket, txt;

select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when num is null then n else 0 end) as bigint),
  count(num),
  cast(sum(cast(cast(case when num is not null then bitand(hash(num, tie), 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(case when x is not null then n else 0 end) as bigint),
  cast(sum(case when x = 0 then n else 0 end) as bigint),
  cast(sum(case when x < 0 then n else 0 end) as bigint),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(null as bigint),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as double precision) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as double precision) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(null as varchar),
  cast(null as varchar),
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
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as double precision) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 when 2 then 1 when 3 then 2 when 4 then 3 when 5 then 5 end as col,
    case firedamp_nth when 1 then cast(date_part(epoch_microsecond, cast("Column 0" as timestamp_ntz)) as double precision) / 1000000 when 2 then cast("Column 1" as double precision) when 3 then cast("Column 2" as double precision) + 0 when 4 then cast("Column 3" as double precision) when 5 then cast(cast("Column 5" as integer) as double precision) end as num,
    case firedamp_nth when 1 then cast(0 as bigint) when 2 then bitand(hash("Column 1"), 9223372036854775807) when 3 then cast(0 as bigint) when 4 then bitand(hash("Column 3"), 9223372036854775807) when 5 then cast(0 as bigint) end as tie
  from (select * from (select cast('2026-03-01' as date) as "Column 0", cast('9007199254740992' as bigint) as "Column 1", cast('-1.5' as double precision) as "Column 2", cast('1.25' as decimal(28, 6)) as "Column 3", cast('Tea ' as varchar) as "Column 4", cast('true' as boolean) as "Column 5" union all select cast('2026-03-01' as date) as "Column 0", cast('9007199254740993' as bigint) as "Column 1", cast('NaN' as double precision) as "Column 2", cast('0' as decimal(28, 6)) as "Column 3", cast('' as varchar) as "Column 4", cast('false' as boolean) as "Column 5" union all select cast('2026-03-02' as date) as "Column 0", cast(null as bigint) as "Column 1", cast('4.5' as double precision) as "Column 2", cast('1.75' as decimal(28, 6)) as "Column 3", cast(null as varchar) as "Column 4", cast('true' as boolean) as "Column 5") firedamp_literal) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 5))) firedamp_numbers) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket
union all
select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when txt is null then n else 0 end) as bigint),
  count(txt),
  cast(sum(cast(cast(case when txt is not null then bitand(hash(txt), 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(case when t is not null then n else 0 end) as bigint),
  cast(sum(case when t = '' then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(sum(case when regexp_instr(t, '[A-Z]') > 0 then n else 0 end) as bigint),
  cast(sum(case when regexp_instr(t, '[a-z]') > 0 then n else 0 end) as bigint),
  cast(sum(case when substr(t, 1, 1) in (' ', chr(9), chr(10), chr(13)) or substr(t, length(t), 1) in (' ', chr(9), chr(10), chr(13)) then n else 0 end) as bigint),
  cast(min(length(t)) as double precision),
  cast(max(length(t)) as double precision),
  cast(sum(cast(cast(length(t) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(cast(cast(cast(length(t) as bigint) * length(t) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  substr(min(t), 1, 100),
  substr(max(t), 1, 100),
  cast(null as double precision),
  cast(null as double precision),
  cast(null as double precision),
  cast(null as double precision),
  cast(null as double precision)
from (select *, case when col in (-1, 4) then txt end as t from (
  select col, txt, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 4 end as col,
    case firedamp_nth when 1 then cast("Column 4" as varchar) end as txt
  from (select * from (select cast('2026-03-01' as date) as "Column 0", cast('9007199254740992' as bigint) as "Column 1", cast('-1.5' as double precision) as "Column 2", cast('1.25' as decimal(28, 6)) as "Column 3", cast('Tea ' as varchar) as "Column 4", cast('true' as boolean) as "Column 5" union all select cast('2026-03-01' as date) as "Column 0", cast('9007199254740993' as bigint) as "Column 1", cast('NaN' as double precision) as "Column 2", cast('0' as decimal(28, 6)) as "Column 3", cast('' as varchar) as "Column 4", cast('false' as boolean) as "Column 5" union all select cast('2026-03-02' as date) as "Column 0", cast(null as bigint) as "Column 1", cast('4.5' as double precision) as "Column 2", cast('1.75' as decimal(28, 6)) as "Column 3", cast(null as varchar) as "Column 4", cast('true' as boolean) as "Column 5") firedamp_literal) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 1))) firedamp_numbers) cells
  group by grouping sets ((col, txt, bucket), (col, txt))) tallies) readable
group by col, is_whole, bucket;

select col, bucket, txt, count(*)
from (select case when cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 1 when 2 then 4 when 3 then 5 end as col,
    case firedamp_nth when 1 then substr(cast("Column 1" as varchar), 1, 100) when 2 then substr(cast("Column 4" as varchar), 1, 100) when 3 then substr(cast("Column 5" as varchar), 1, 100) end as txt
  from (select * from (select cast('2026-03-01' as date) as "Column 0", cast('9007199254740992' as bigint) as "Column 1", cast('-1.5' as double precision) as "Column 2", cast('1.25' as decimal(28, 6)) as "Column 3", cast('Tea ' as varchar) as "Column 4", cast('true' as boolean) as "Column 5" union all select cast('2026-03-01' as date) as "Column 0", cast('9007199254740993' as bigint) as "Column 1", cast('NaN' as double precision) as "Column 2", cast('0' as decimal(28, 6)) as "Column 3", cast('' as varchar) as "Column 4", cast('false' as boolean) as "Column 5" union all select cast('2026-03-02' as date) as "Column 0", cast(null as bigint) as "Column 1", cast('4.5' as double precision) as "Column 2", cast('1.75' as decimal(28, 6)) as "Column 3", cast(null as varchar) as "Column 4", cast('true' as boolean) as "Column 5") firedamp_literal) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 3))) firedamp_numbers) cells
where txt is not null
group by col, bucket, txt;

select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when num is null then n else 0 end) as bigint),
  count(num),
  cast(sum(cast(cast(case when num is not null then bitand(hash(num, tie), 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(case when x is not null then n else 0 end) as bigint),
  cast(sum(case when x = 0 then n else 0 end) as bigint),
  cast(sum(case when x < 0 then n else 0 end) as bigint),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(null as bigint),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as double precision) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as double precision) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(null as varchar),
  cast(null as varchar),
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
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as double precision) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then cast(date_part(epoch_microsecond, cast("Column 0" as timestamp_ntz)) as double precision) / 1000000 end as num,
    case firedamp_nth when 1 then cast(0 as bigint) end as tie
  from (select * from (select cast('2026-03-01' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1" union all select cast('2026-03-02' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1") firedamp_literal) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 1))) firedamp_numbers) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket
union all
select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when txt is null then n else 0 end) as bigint),
  count(txt),
  cast(sum(cast(cast(case when txt is not null then bitand(hash(txt), 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(case when t is not null then n else 0 end) as bigint),
  cast(sum(case when t = '' then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(sum(case when regexp_instr(t, '[A-Z]') > 0 then n else 0 end) as bigint),
  cast(sum(case when regexp_instr(t, '[a-z]') > 0 then n else 0 end) as bigint),
  cast(sum(case when substr(t, 1, 1) in (' ', chr(9), chr(10), chr(13)) or substr(t, length(t), 1) in (' ', chr(9), chr(10), chr(13)) then n else 0 end) as bigint),
  cast(min(length(t)) as double precision),
  cast(max(length(t)) as double precision),
  cast(sum(cast(cast(length(t) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(cast(cast(cast(length(t) as bigint) * length(t) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  substr(min(t), 1, 100),
  substr(max(t), 1, 100),
  cast(null as double precision),
  cast(null as double precision),
  cast(null as double precision),
  cast(null as double precision),
  cast(null as double precision)
from (select *, case when col in (-1, 1) then txt end as t from (
  select col, txt, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 1 end as col,
    case firedamp_nth when 1 then cast("Column 1" as varchar) end as txt
  from (select * from (select cast('2026-03-01' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1" union all select cast('2026-03-02' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1") firedamp_literal) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 1))) firedamp_numbers) cells
  group by grouping sets ((col, txt, bucket), (col, txt))) tallies) readable
group by col, is_whole, bucket;

select col, bucket, txt, count(*)
from (select case when cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 1 end as col,
    case firedamp_nth when 1 then substr(cast("Column 1" as varchar), 1, 100) end as txt
  from (select * from (select cast('2026-03-01' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1" union all select cast('2026-03-02' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1") firedamp_literal) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 1))) firedamp_numbers) cells
where txt is not null
group by col, bucket, txt;

select doc, count(*) from (select "Column 1" as doc from (select cast('2026-03-01' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1" union all select cast('2026-03-02' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1") firedamp_literal) docs
where mod(bitand(hash(doc), 9223372036854775807), 1) = 0 and length(doc) <= 100000 group by doc order by bitand(hash(doc), 9223372036854775807), doc limit 800;

select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when num is null then n else 0 end) as bigint),
  count(num),
  cast(sum(cast(cast(case when num is not null then bitand(hash(num, tie), 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(case when x is not null then n else 0 end) as bigint),
  cast(sum(case when x = 0 then n else 0 end) as bigint),
  cast(sum(case when x < 0 then n else 0 end) as bigint),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(null as bigint),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as double precision) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as double precision) as bigint) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(null as varchar),
  cast(null as varchar),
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
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as double precision) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 0 when 2 then 1 when 3 then 2 when 4 then 4 end as col,
    case firedamp_nth when 1 then cast(date_part(epoch_microsecond, cast("Column 0" as timestamp_ntz)) as double precision) / 1000000 when 2 then cast("FIREDAMP_FIELD_0" as double precision) + 0 when 3 then cast(cast("FIREDAMP_FIELD_1" as integer) as double precision) when 4 then cast("FIREDAMP_FIELD_3" as double precision) end as num,
    case firedamp_nth when 1 then cast(0 as bigint) when 2 then cast(0 as bigint) when 3 then cast(0 as bigint) when 4 then bitand(hash("FIREDAMP_FIELD_3"), 9223372036854775807) end as tie
  from (select * from (select *,
    try_cast(to_json(get_path(firedamp_parsed_0, '"box"."kg"')) as double) as FIREDAMP_FIELD_0,
    case to_json(get_path(firedamp_parsed_0, '"gift"')) when 'true' then true when 'false' then false end as FIREDAMP_FIELD_1,
    case when left(to_json(get_path(firedamp_parsed_0, '"note"')), 1) = '"' then cast(get_path(firedamp_parsed_0, '"note"') as varchar) end as FIREDAMP_FIELD_2,
    array_size(get_path(firedamp_parsed_0, '"tags"')) as FIREDAMP_FIELD_3
  from (select *, try_parse_json("Column 1") as firedamp_parsed_0 from (select cast('2026-03-01' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1" union all select cast('2026-03-02' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1") firedamp_literal) parsed) with_fields) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 4))) firedamp_numbers) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket
union all
select col,
  is_whole,
  bucket,
  cast(sum(n) as bigint),
  cast(sum(case when txt is null then n else 0 end) as bigint),
  count(txt),
  cast(sum(cast(cast(case when txt is not null then bitand(hash(txt), 9223372036854775807) end as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(case when t is not null then n else 0 end) as bigint),
  cast(sum(case when t = '' then n else 0 end) as bigint),
  cast(null as bigint),
  cast(null as bigint),
  cast(sum(case when regexp_instr(t, '[A-Z]') > 0 then n else 0 end) as bigint),
  cast(sum(case when regexp_instr(t, '[a-z]') > 0 then n else 0 end) as bigint),
  cast(sum(case when substr(t, 1, 1) in (' ', chr(9), chr(10), chr(13)) or substr(t, length(t), 1) in (' ', chr(9), chr(10), chr(13)) then n else 0 end) as bigint),
  cast(min(length(t)) as double precision),
  cast(max(length(t)) as double precision),
  cast(sum(cast(cast(length(t) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  cast(sum(cast(cast(cast(length(t) as bigint) * length(t) as decimal(19, 0)) * n as decimal(36, 0))) as varchar),
  substr(min(t), 1, 100),
  substr(max(t), 1, 100),
  cast(null as double precision),
  cast(null as double precision),
  cast(null as double precision),
  cast(null as double precision),
  cast(null as double precision)
from (select *, case when col in (-1, 3) then txt end as t from (
  select col, txt, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 3 end as col,
    case firedamp_nth when 1 then cast("FIREDAMP_FIELD_2" as varchar) end as txt
  from (select * from (select *,
    try_cast(to_json(get_path(firedamp_parsed_0, '"box"."kg"')) as double) as FIREDAMP_FIELD_0,
    case to_json(get_path(firedamp_parsed_0, '"gift"')) when 'true' then true when 'false' then false end as FIREDAMP_FIELD_1,
    case when left(to_json(get_path(firedamp_parsed_0, '"note"')), 1) = '"' then cast(get_path(firedamp_parsed_0, '"note"') as varchar) end as FIREDAMP_FIELD_2,
    array_size(get_path(firedamp_parsed_0, '"tags"')) as FIREDAMP_FIELD_3
  from (select *, try_parse_json("Column 1") as firedamp_parsed_0 from (select cast('2026-03-01' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1" union all select cast('2026-03-02' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1") firedamp_literal) parsed) with_fields) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 1))) firedamp_numbers) cells
  group by grouping sets ((col, txt, bucket), (col, txt))) tallies) readable
group by col, is_whole, bucket;

select col, bucket, txt, count(*)
from (select case when cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 as bigint) end as bucket,
    case firedamp_nth when 1 then 2 when 2 then 3 when 3 then 4 end as col,
    case firedamp_nth when 1 then substr(cast("FIREDAMP_FIELD_1" as varchar), 1, 100) when 2 then substr(cast("FIREDAMP_FIELD_2" as varchar), 1, 100) when 3 then substr(cast("FIREDAMP_FIELD_3" as varchar), 1, 100) end as txt
  from (select * from (select *,
    try_cast(to_json(get_path(firedamp_parsed_0, '"box"."kg"')) as double) as FIREDAMP_FIELD_0,
    case to_json(get_path(firedamp_parsed_0, '"gift"')) when 'true' then true when 'false' then false end as FIREDAMP_FIELD_1,
    case when left(to_json(get_path(firedamp_parsed_0, '"note"')), 1) = '"' then cast(get_path(firedamp_parsed_0, '"note"') as varchar) end as FIREDAMP_FIELD_2,
    array_size(get_path(firedamp_parsed_0, '"tags"')) as FIREDAMP_FIELD_3
  from (select *, try_parse_json("Column 1") as firedamp_parsed_0 from (select cast('2026-03-01' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1" union all select cast('2026-03-02' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1") firedamp_literal) parsed) with_fields) firedamp_scanned cross join (select row_number() over (order by seq8()) as firedamp_nth from table(generator(rowcount => 3))) firedamp_numbers) cells
where txt is not null
group by col, bucket, txt;

select bucket, cast("KEY_4" as varchar), grouping(KEY_4), cast(sum(sum_0) as bigint), cast(sum(sum_1) as bigint), cast(sum(sum_2) as bigint), cast(sum(sum_3) as bigint), cast(sum(sum_4) as bigint), cast(sum(sum_5) as bigint)
from (select bucket, KEY_4, count(*) as sum_0, sum(size_2) as sum_1, sum(size_2 * size_2) as sum_2, count(case when not value_3 then 1 end) as sum_3, sum(size_5) as sum_4, sum(size_5 * size_5) as sum_5
  from (select case when cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 between -62135596800 and 253402300799 then cast(cast(date_part(epoch_microsecond, date_trunc('day', cast("Column 0" as timestamp_ntz))) as double precision) / 1000000 as bigint) end as bucket,
    "FIREDAMP_FIELD_2" as KEY_4,
    "Column 0" as value_0,
    cast("Column 1" as varchar) as value_1,
    "FIREDAMP_FIELD_0" as value_2,
    cast(ln(abs(cast("FIREDAMP_FIELD_0" as double precision))) * 256 as bigint) as size_2,
    "FIREDAMP_FIELD_1" as value_3,
    cast("FIREDAMP_FIELD_2" as varchar) as value_4,
    "FIREDAMP_FIELD_3" as value_5,
    cast(ln(abs(cast("FIREDAMP_FIELD_3" as double precision))) * 256 as bigint) as size_5
  from (select *,
    try_cast(to_json(get_path(firedamp_parsed_0, '"box"."kg"')) as double) as FIREDAMP_FIELD_0,
    case to_json(get_path(firedamp_parsed_0, '"gift"')) when 'true' then true when 'false' then false end as FIREDAMP_FIELD_1,
    case when left(to_json(get_path(firedamp_parsed_0, '"note"')), 1) = '"' then cast(get_path(firedamp_parsed_0, '"note"') as varchar) end as FIREDAMP_FIELD_2,
    array_size(get_path(firedamp_parsed_0, '"tags"')) as FIREDAMP_FIELD_3
  from (select *, try_parse_json("Column 1") as firedamp_parsed_0 from (select cast('2026-03-01' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1" union all select cast('2026-03-02' as date) as "Column 0", cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as varchar) as "Column 1") firedamp_literal) parsed) with_fields
  where "Column 0" >= date '2026-03-01' or "Column 0" is null) scanned where bucket in (1772323200, 1772409600)
  group by bucket, KEY_4) cells
group by grouping sets ((bucket), (bucket, KEY_4));

with firedamp_inner as (
with own as (select n from (select row_number() over (order by seq8()) as n from table(generator(rowcount => 3))) firedamp_numbers) select * from own
)
select * from (select 0 as firedamp_question, row_number() over (order by n desc) as firedamp_place, cast(n as varchar) as firedamp_0, cast(null as varchar) as firedamp_1 from (select row_number() over (order by seq8()) as n from table(generator(rowcount => 3))) firedamp_numbers order by n desc limit 2
) firedamp_answer
union all select * from (select 1 as firedamp_question, 0 as firedamp_place, cast(count(*) as varchar) as firedamp_0, cast(count(*) > 1 as varchar) as firedamp_1 from firedamp_inner
) firedamp_answer;

create transient schema "ANALYTICS"."FIREDAMP_SCRATCH__0" data_retention_time_in_days = 0;

create table "ANALYTICS"."FIREDAMP_SCRATCH__0".firedamp_mark as select 1 as format, '' as run, ' as started;

create table "ANALYTICS"."FIREDAMP_SCRATCH__0"."probe" as
select 1 as id
;

create or replace view "ANALYTICS"."FIREDAMP_SCRATCH__0"."probe_view" as
select * from "ANALYTICS"."FIREDAMP_SCRATCH__0"."probe"
;

describe table "ANALYTICS"."FIREDAMP_SCRATCH__0"."probe_view";

explain using json select max(id) from "ANALYTICS"."FIREDAMP_SCRATCH__0"."probe";

select date_part(epoch_millisecond, last_altered), row_count, bytes from "ANALYTICS".information_schema.tables where table_schema = 'FIREDAMP_SCRATCH__0' and table_name = 'probe' and table_type = 'BASE TABLE' and is_hybrid = 'NO' and bytes > 0;

select cast(schema_name as varchar) from "ANALYTICS"."INFORMATION_SCHEMA".schemata order by 1;

drop schema if exists "ANALYTICS"."FIREDAMP_SCRATCH__0" cascade