select 1 from `emulated-project`.`market`.`fruit` firedamp_table limit 0;

select cast('it\'s \\ "é"\n${x} -- 100%' as string), cast(`Odd name` as string) from (select 7 as `Odd name`) firedamp_one;

select cast((farm_fingerprint(to_json_string(struct('a' as f0, cast(null as string) as f1))) & 9223372036854775807) <> (farm_fingerprint(to_json_string(struct(cast(null as string) as f0, 'a' as f1))) & 9223372036854775807) as string), cast((farm_fingerprint(to_json_string(struct('a' as f0))) & 9223372036854775807) >= 0 as string), cast(to_hex(md5('a')) as string) from (select 1 as one) firedamp_one;

select cast(regexp_replace('ab-ab', '(a)b', '\\1x') as string), cast(split('a,b', ',')[safe_ordinal(2)] as string), cast(lpad(translate('19', '1', '2'), 3, '0') as string) from (select 1 as one) firedamp_one;

select cast(count(*) as string), cast(max(piece) as string) from unnest(split('a,c,b', ',')) as piece;

select cast(cast(datetime_add(cast(datetime '2026-01-31 22:00:00' as datetime), interval 5 hour) as date) as string), cast(cast(datetime_add(cast(date '2026-01-31' as datetime), interval -1 year) as date) as string), cast(cast(datetime_add(cast(datetime '2026-01-31 22:00:00' as datetime), interval (one) day) as date) as string) from (select 1 as one) firedamp_one;

select col,
  is_whole,
  bucket,
  cast(sum(n) as int64),
  cast(sum(case when num is null then n else 0 end) as int64),
  count(num),
  cast(sum(cast(cast(case when num is not null then (farm_fingerprint(to_json_string(struct(num as f0, tie as f1))) & 9223372036854775807) end as bignumeric) * n as bignumeric)) as string),
  cast(sum(case when x is not null then n else 0 end) as int64),
  cast(sum(case when x = 0 then n else 0 end) as int64),
  cast(sum(case when x < 0 then n else 0 end) as int64),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as int64),
  cast(null as int64),
  cast(null as int64),
  cast(null as int64),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as float64) as int64) as bignumeric) * n as bignumeric)) as string),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as float64) as int64) as bignumeric) * n as bignumeric)) as string),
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
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as float64) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc(datetime(`Column 0`, 'Australia/Sydney'), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(datetime(`Column 0`, 'Australia/Sydney'), day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then unix_micros(cast(`Column 0` as timestamp)) / 1000000 end as num,
    case firedamp_nth when 1 then cast(0 as int64) end as tie
  from (select * from (select cast('2026-03-01 12:59:00+00:00' as timestamp) as `Column 0` union all select cast('2026-03-01 13:00:00+00:00' as timestamp) as `Column 0`) firedamp_literal) firedamp_scanned cross join unnest(generate_array(1, 1)) as firedamp_nth) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket;

select col,
  is_whole,
  bucket,
  cast(sum(n) as int64),
  cast(sum(case when num is null then n else 0 end) as int64),
  count(num),
  cast(sum(cast(cast(case when num is not null then (farm_fingerprint(to_json_string(struct(num as f0, tie as f1))) & 9223372036854775807) end as bignumeric) * n as bignumeric)) as string),
  cast(sum(case when x is not null then n else 0 end) as int64),
  cast(sum(case when x = 0 then n else 0 end) as int64),
  cast(sum(case when x < 0 then n else 0 end) as int64),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as int64),
  cast(null as int64),
  cast(null as int64),
  cast(null as int64),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as float64) as int64) as bignumeric) * n as bignumeric)) as string),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as float64) as int64) as bignumeric) * n as bignumeric)) as string),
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
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as float64) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(datetime_add(cast(cast(cast(`Column 0` as datetime) as date) as datetime), interval (-mod(mod(unix_date(cast(cast(`Column 0` as datetime) as date)), 7) + 10, 7)) day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(datetime_add(cast(cast(cast(`Column 0` as datetime) as date) as datetime), interval (-mod(mod(unix_date(cast(cast(`Column 0` as datetime) as date)), 7) + 10, 7)) day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then unix_micros(cast(`Column 0` as timestamp)) / 1000000 end as num,
    case firedamp_nth when 1 then cast(0 as int64) end as tie
  from (select * from (select cast('2026-03-01' as date) as `Column 0` union all select cast('2026-03-02' as date) as `Column 0`) firedamp_literal) firedamp_scanned cross join unnest(generate_array(1, 1)) as firedamp_nth) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket;

select col,
  is_whole,
  bucket,
  cast(sum(n) as int64),
  cast(sum(case when txt is null then n else 0 end) as int64),
  count(txt),
  cast(sum(cast(cast(case when txt is not null then (farm_fingerprint(to_json_string(struct(txt as f0))) & 9223372036854775807) end as bignumeric) * n as bignumeric)) as string),
  cast(sum(case when t is not null then n else 0 end) as int64),
  cast(sum(case when t = '' then n else 0 end) as int64),
  cast(null as int64),
  cast(null as int64),
  cast(sum(case when regexp_contains(t, '[A-Z]') then n else 0 end) as int64),
  cast(sum(case when regexp_contains(t, '[a-z]') then n else 0 end) as int64),
  cast(sum(case when substr(t, 1, 1) in (' ', chr(9), chr(10), chr(13)) or substr(t, length(t), 1) in (' ', chr(9), chr(10), chr(13)) then n else 0 end) as int64),
  cast(min(length(t)) as float64),
  cast(max(length(t)) as float64),
  cast(sum(cast(cast(length(t) as bignumeric) * n as bignumeric)) as string),
  cast(sum(cast(cast(cast(length(t) as int64) * length(t) as bignumeric) * n as bignumeric)) as string),
  substr(min(t), 1, 100),
  substr(max(t), 1, 100),
  cast(null as float64),
  cast(null as float64),
  cast(null as float64),
  cast(null as float64),
  cast(null as float64)
from (select *, case when col in (-1, 0) then txt end as t from (
  select col, txt, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc(safe_cast(case when regexp_contains(trim(cast(`Column 0` as string)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}') then substr(trim(cast(`Column 0` as string)), 1, 10) || ' ' || substr(trim(cast(`Column 0` as string)), 12, 5) || ':00' when regexp_contains(trim(cast(`Column 0` as string)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}') then substr(trim(cast(`Column 0` as string)), 1, 10) end as datetime), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(safe_cast(case when regexp_contains(trim(cast(`Column 0` as string)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}') then substr(trim(cast(`Column 0` as string)), 1, 10) || ' ' || substr(trim(cast(`Column 0` as string)), 12, 5) || ':00' when regexp_contains(trim(cast(`Column 0` as string)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}') then substr(trim(cast(`Column 0` as string)), 1, 10) end as datetime), day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then cast(`Column 0` as string) end as txt
  from (select * from (select cast('2026-03-09T10:00:00' as string) as `Column 0` union all select cast('2026-02-30' as string) as `Column 0`) firedamp_literal) firedamp_scanned cross join unnest(generate_array(1, 1)) as firedamp_nth) cells
  group by grouping sets ((col, txt, bucket), (col, txt))) tallies) readable
group by col, is_whole, bucket;

select col, bucket, txt, count(*)
from (select case when unix_micros(cast(date_trunc(safe_cast(case when regexp_contains(trim(cast(`Column 0` as string)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}') then substr(trim(cast(`Column 0` as string)), 1, 10) || ' ' || substr(trim(cast(`Column 0` as string)), 12, 5) || ':00' when regexp_contains(trim(cast(`Column 0` as string)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}') then substr(trim(cast(`Column 0` as string)), 1, 10) end as datetime), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(safe_cast(case when regexp_contains(trim(cast(`Column 0` as string)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}') then substr(trim(cast(`Column 0` as string)), 1, 10) || ' ' || substr(trim(cast(`Column 0` as string)), 12, 5) || ':00' when regexp_contains(trim(cast(`Column 0` as string)), '^[0-9]{4}-[0-9]{2}-[0-9]{2}') then substr(trim(cast(`Column 0` as string)), 1, 10) end as datetime), day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then substr(cast(`Column 0` as string), 1, 100) end as txt
  from (select * from (select cast('2026-03-09T10:00:00' as string) as `Column 0` union all select cast('2026-02-30' as string) as `Column 0`) firedamp_literal) firedamp_scanned cross join unnest(generate_array(1, 1)) as firedamp_nth) cells
where txt is not null
group by col, bucket, txt;

select col,
  is_whole,
  bucket,
  cast(sum(n) as int64),
  cast(sum(case when num is null then n else 0 end) as int64),
  count(num),
  cast(sum(cast(cast(case when num is not null then (farm_fingerprint(to_json_string(struct(num as f0, tie as f1))) & 9223372036854775807) end as bignumeric) * n as bignumeric)) as string),
  cast(sum(case when x is not null then n else 0 end) as int64),
  cast(sum(case when x = 0 then n else 0 end) as int64),
  cast(sum(case when x < 0 then n else 0 end) as int64),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as int64),
  cast(null as int64),
  cast(null as int64),
  cast(null as int64),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as float64) as int64) as bignumeric) * n as bignumeric)) as string),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as float64) as int64) as bignumeric) * n as bignumeric)) as string),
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
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as float64) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 0 when 2 then 1 when 3 then 2 when 4 then 3 when 5 then 5 end as col,
    case firedamp_nth when 1 then unix_micros(cast(`Column 0` as timestamp)) / 1000000 when 2 then cast(`Column 1` as float64) when 3 then cast(`Column 2` as float64) + 0 when 4 then cast(`Column 3` as float64) when 5 then cast(cast(`Column 5` as integer) as float64) end as num,
    case firedamp_nth when 1 then cast(0 as int64) when 2 then `Column 1` when 3 then cast(0 as int64) when 4 then (farm_fingerprint(to_json_string(struct(`Column 3` as f0))) & 9223372036854775807) when 5 then cast(0 as int64) end as tie
  from (select * from (select cast('2026-03-01' as date) as `Column 0`, cast('9007199254740992' as int64) as `Column 1`, cast('-1.5' as float64) as `Column 2`, cast('1.25' as bignumeric) as `Column 3`, cast('Tea ' as string) as `Column 4`, cast('true' as bool) as `Column 5` union all select cast('2026-03-01' as date) as `Column 0`, cast('9007199254740993' as int64) as `Column 1`, cast('NaN' as float64) as `Column 2`, cast('0' as bignumeric) as `Column 3`, cast('' as string) as `Column 4`, cast('false' as bool) as `Column 5` union all select cast('2026-03-02' as date) as `Column 0`, cast(null as int64) as `Column 1`, cast('4.5' as float64) as `Column 2`, cast('1.75' as bignumeric) as `Column 3`, cast(null as string) as `Column 4`, cast('true' as bool) as `Column 5`) firedamp_literal) firedamp_scanned cross join unnest(generate_array(1, 5)) as firedamp_nth) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket
union all
select col,
  is_whole,
  bucket,
  cast(sum(n) as int64),
  cast(sum(case when txt is null then n else 0 end) as int64),
  count(txt),
  cast(sum(cast(cast(case when txt is not null then (farm_fingerprint(to_json_string(struct(txt as f0))) & 9223372036854775807) end as bignumeric) * n as bignumeric)) as string),
  cast(sum(case when t is not null then n else 0 end) as int64),
  cast(sum(case when t = '' then n else 0 end) as int64),
  cast(null as int64),
  cast(null as int64),
  cast(sum(case when regexp_contains(t, '[A-Z]') then n else 0 end) as int64),
  cast(sum(case when regexp_contains(t, '[a-z]') then n else 0 end) as int64),
  cast(sum(case when substr(t, 1, 1) in (' ', chr(9), chr(10), chr(13)) or substr(t, length(t), 1) in (' ', chr(9), chr(10), chr(13)) then n else 0 end) as int64),
  cast(min(length(t)) as float64),
  cast(max(length(t)) as float64),
  cast(sum(cast(cast(length(t) as bignumeric) * n as bignumeric)) as string),
  cast(sum(cast(cast(cast(length(t) as int64) * length(t) as bignumeric) * n as bignumeric)) as string),
  substr(min(t), 1, 100),
  substr(max(t), 1, 100),
  cast(null as float64),
  cast(null as float64),
  cast(null as float64),
  cast(null as float64),
  cast(null as float64)
from (select *, case when col in (-1, 4) then txt end as t from (
  select col, txt, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 4 end as col,
    case firedamp_nth when 1 then cast(`Column 4` as string) end as txt
  from (select * from (select cast('2026-03-01' as date) as `Column 0`, cast('9007199254740992' as int64) as `Column 1`, cast('-1.5' as float64) as `Column 2`, cast('1.25' as bignumeric) as `Column 3`, cast('Tea ' as string) as `Column 4`, cast('true' as bool) as `Column 5` union all select cast('2026-03-01' as date) as `Column 0`, cast('9007199254740993' as int64) as `Column 1`, cast('NaN' as float64) as `Column 2`, cast('0' as bignumeric) as `Column 3`, cast('' as string) as `Column 4`, cast('false' as bool) as `Column 5` union all select cast('2026-03-02' as date) as `Column 0`, cast(null as int64) as `Column 1`, cast('4.5' as float64) as `Column 2`, cast('1.75' as bignumeric) as `Column 3`, cast(null as string) as `Column 4`, cast('true' as bool) as `Column 5`) firedamp_literal) firedamp_scanned cross join unnest(generate_array(1, 1)) as firedamp_nth) cells
  group by grouping sets ((col, txt, bucket), (col, txt))) tallies) readable
group by col, is_whole, bucket;

select col, bucket, txt, count(*)
from (select case when unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 1 when 2 then 4 when 3 then 5 end as col,
    case firedamp_nth when 1 then substr(cast(`Column 1` as string), 1, 100) when 2 then substr(cast(`Column 4` as string), 1, 100) when 3 then substr(cast(`Column 5` as string), 1, 100) end as txt
  from (select * from (select cast('2026-03-01' as date) as `Column 0`, cast('9007199254740992' as int64) as `Column 1`, cast('-1.5' as float64) as `Column 2`, cast('1.25' as bignumeric) as `Column 3`, cast('Tea ' as string) as `Column 4`, cast('true' as bool) as `Column 5` union all select cast('2026-03-01' as date) as `Column 0`, cast('9007199254740993' as int64) as `Column 1`, cast('NaN' as float64) as `Column 2`, cast('0' as bignumeric) as `Column 3`, cast('' as string) as `Column 4`, cast('false' as bool) as `Column 5` union all select cast('2026-03-02' as date) as `Column 0`, cast(null as int64) as `Column 1`, cast('4.5' as float64) as `Column 2`, cast('1.75' as bignumeric) as `Column 3`, cast(null as string) as `Column 4`, cast('true' as bool) as `Column 5`) firedamp_literal) firedamp_scanned cross join unnest(generate_array(1, 3)) as firedamp_nth) cells
where txt is not null
group by col, bucket, txt;

select col,
  is_whole,
  bucket,
  cast(sum(n) as int64),
  cast(sum(case when num is null then n else 0 end) as int64),
  count(num),
  cast(sum(cast(cast(case when num is not null then (farm_fingerprint(to_json_string(struct(num as f0, tie as f1))) & 9223372036854775807) end as bignumeric) * n as bignumeric)) as string),
  cast(sum(case when x is not null then n else 0 end) as int64),
  cast(sum(case when x = 0 then n else 0 end) as int64),
  cast(sum(case when x < 0 then n else 0 end) as int64),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as int64),
  cast(null as int64),
  cast(null as int64),
  cast(null as int64),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as float64) as int64) as bignumeric) * n as bignumeric)) as string),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as float64) as int64) as bignumeric) * n as bignumeric)) as string),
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
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as float64) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 0 end as col,
    case firedamp_nth when 1 then unix_micros(cast(`Column 0` as timestamp)) / 1000000 end as num,
    case firedamp_nth when 1 then cast(0 as int64) end as tie
  from (select * from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) firedamp_scanned cross join unnest(generate_array(1, 1)) as firedamp_nth) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket
union all
select col,
  is_whole,
  bucket,
  cast(sum(n) as int64),
  cast(sum(case when txt is null then n else 0 end) as int64),
  count(txt),
  cast(sum(cast(cast(case when txt is not null then (farm_fingerprint(to_json_string(struct(txt as f0))) & 9223372036854775807) end as bignumeric) * n as bignumeric)) as string),
  cast(sum(case when t is not null then n else 0 end) as int64),
  cast(sum(case when t = '' then n else 0 end) as int64),
  cast(null as int64),
  cast(null as int64),
  cast(sum(case when regexp_contains(t, '[A-Z]') then n else 0 end) as int64),
  cast(sum(case when regexp_contains(t, '[a-z]') then n else 0 end) as int64),
  cast(sum(case when substr(t, 1, 1) in (' ', chr(9), chr(10), chr(13)) or substr(t, length(t), 1) in (' ', chr(9), chr(10), chr(13)) then n else 0 end) as int64),
  cast(min(length(t)) as float64),
  cast(max(length(t)) as float64),
  cast(sum(cast(cast(length(t) as bignumeric) * n as bignumeric)) as string),
  cast(sum(cast(cast(cast(length(t) as int64) * length(t) as bignumeric) * n as bignumeric)) as string),
  substr(min(t), 1, 100),
  substr(max(t), 1, 100),
  cast(null as float64),
  cast(null as float64),
  cast(null as float64),
  cast(null as float64),
  cast(null as float64)
from (select *, case when col in (-1, 1) then txt end as t from (
  select col, txt, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 1 end as col,
    case firedamp_nth when 1 then cast(`Column 1` as string) end as txt
  from (select * from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) firedamp_scanned cross join unnest(generate_array(1, 1)) as firedamp_nth) cells
  group by grouping sets ((col, txt, bucket), (col, txt))) tallies) readable
group by col, is_whole, bucket;

select col, bucket, txt, count(*)
from (select case when unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 1 end as col,
    case firedamp_nth when 1 then substr(cast(`Column 1` as string), 1, 100) end as txt
  from (select * from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) firedamp_scanned cross join unnest(generate_array(1, 1)) as firedamp_nth) cells
where txt is not null
group by col, bucket, txt;

select doc, count(*) from (select `Column 1` as doc from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) docs
where mod((farm_fingerprint(to_json_string(struct(doc as f0))) & 9223372036854775807), 1) = 0 and length(doc) <= 100000 group by doc order by (farm_fingerprint(to_json_string(struct(doc as f0))) & 9223372036854775807), doc limit 800;

select col,
  is_whole,
  bucket,
  cast(sum(n) as int64),
  cast(sum(case when num is null then n else 0 end) as int64),
  count(num),
  cast(sum(cast(cast(case when num is not null then (farm_fingerprint(to_json_string(struct(num as f0, tie as f1))) & 9223372036854775807) end as bignumeric) * n as bignumeric)) as string),
  cast(sum(case when x is not null then n else 0 end) as int64),
  cast(sum(case when x = 0 then n else 0 end) as int64),
  cast(sum(case when x < 0 then n else 0 end) as int64),
  cast(sum(case when abs(x) < 1e16 and x <> floor(x) then n else 0 end) as int64),
  cast(null as int64),
  cast(null as int64),
  cast(null as int64),
  min(x),
  max(x),
  cast(sum(cast(cast(cast(place * cast(1152921504606846976 as float64) as int64) as bignumeric) * n as bignumeric)) as string),
  cast(sum(cast(cast(cast(place * place * cast(1152921504606846976 as float64) as int64) as bignumeric) * n as bignumeric)) as string),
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
  from (select *, case when abs(num) <= cast('1.7976931348623157e308' as float64) then num end as x from (
  select col, num, tie, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 0 when 2 then 1 when 3 then 2 when 4 then 4 end as col,
    case firedamp_nth when 1 then unix_micros(cast(`Column 0` as timestamp)) / 1000000 when 2 then cast(`firedamp_field_0` as float64) + 0 when 3 then cast(cast(`firedamp_field_1` as integer) as float64) when 4 then cast(`firedamp_field_3` as float64) end as num,
    case firedamp_nth when 1 then cast(0 as int64) when 2 then cast(0 as int64) when 3 then cast(0 as int64) when 4 then `firedamp_field_3` end as tie
  from (select * from (select *,
    safe_cast(to_json_string(json_query(firedamp_parsed_0, '$."box"."kg"')) as float64) as firedamp_field_0,
    case to_json_string(json_query(firedamp_parsed_0, '$."gift"')) when 'true' then true when 'false' then false end as firedamp_field_1,
    case when starts_with(to_json_string(json_query(firedamp_parsed_0, '$."note"')), '"') then json_value(firedamp_parsed_0, '$."note"') end as firedamp_field_2,
    array_length(json_query_array(firedamp_parsed_0, '$."tags"')) as firedamp_field_3
  from (select *, safe.parse_json(`Column 1`, wide_number_mode => 'round') as firedamp_parsed_0 from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) parsed) with_fields) firedamp_scanned cross join unnest(generate_array(1, 4)) as firedamp_nth) cells
  group by grouping sets ((col, num, tie, bucket), (col, num, tie))) tallies) finite) ranked) placed
group by col, is_whole, bucket
union all
select col,
  is_whole,
  bucket,
  cast(sum(n) as int64),
  cast(sum(case when txt is null then n else 0 end) as int64),
  count(txt),
  cast(sum(cast(cast(case when txt is not null then (farm_fingerprint(to_json_string(struct(txt as f0))) & 9223372036854775807) end as bignumeric) * n as bignumeric)) as string),
  cast(sum(case when t is not null then n else 0 end) as int64),
  cast(sum(case when t = '' then n else 0 end) as int64),
  cast(null as int64),
  cast(null as int64),
  cast(sum(case when regexp_contains(t, '[A-Z]') then n else 0 end) as int64),
  cast(sum(case when regexp_contains(t, '[a-z]') then n else 0 end) as int64),
  cast(sum(case when substr(t, 1, 1) in (' ', chr(9), chr(10), chr(13)) or substr(t, length(t), 1) in (' ', chr(9), chr(10), chr(13)) then n else 0 end) as int64),
  cast(min(length(t)) as float64),
  cast(max(length(t)) as float64),
  cast(sum(cast(cast(length(t) as bignumeric) * n as bignumeric)) as string),
  cast(sum(cast(cast(cast(length(t) as int64) * length(t) as bignumeric) * n as bignumeric)) as string),
  substr(min(t), 1, 100),
  substr(max(t), 1, 100),
  cast(null as float64),
  cast(null as float64),
  cast(null as float64),
  cast(null as float64),
  cast(null as float64)
from (select *, case when col in (-1, 3) then txt end as t from (
  select col, txt, grouping(bucket) as is_whole, bucket, count(*) as n
  from (select case when unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 3 end as col,
    case firedamp_nth when 1 then cast(`firedamp_field_2` as string) end as txt
  from (select * from (select *,
    safe_cast(to_json_string(json_query(firedamp_parsed_0, '$."box"."kg"')) as float64) as firedamp_field_0,
    case to_json_string(json_query(firedamp_parsed_0, '$."gift"')) when 'true' then true when 'false' then false end as firedamp_field_1,
    case when starts_with(to_json_string(json_query(firedamp_parsed_0, '$."note"')), '"') then json_value(firedamp_parsed_0, '$."note"') end as firedamp_field_2,
    array_length(json_query_array(firedamp_parsed_0, '$."tags"')) as firedamp_field_3
  from (select *, safe.parse_json(`Column 1`, wide_number_mode => 'round') as firedamp_parsed_0 from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) parsed) with_fields) firedamp_scanned cross join unnest(generate_array(1, 1)) as firedamp_nth) cells
  group by grouping sets ((col, txt, bucket), (col, txt))) tallies) readable
group by col, is_whole, bucket;

select col, bucket, txt, count(*)
from (select case when unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 as int64) end as bucket,
    case firedamp_nth when 1 then 2 when 2 then 3 when 3 then 4 end as col,
    case firedamp_nth when 1 then substr(cast(`firedamp_field_1` as string), 1, 100) when 2 then substr(cast(`firedamp_field_2` as string), 1, 100) when 3 then substr(cast(`firedamp_field_3` as string), 1, 100) end as txt
  from (select * from (select *,
    safe_cast(to_json_string(json_query(firedamp_parsed_0, '$."box"."kg"')) as float64) as firedamp_field_0,
    case to_json_string(json_query(firedamp_parsed_0, '$."gift"')) when 'true' then true when 'false' then false end as firedamp_field_1,
    case when starts_with(to_json_string(json_query(firedamp_parsed_0, '$."note"')), '"') then json_value(firedamp_parsed_0, '$."note"') end as firedamp_field_2,
    array_length(json_query_array(firedamp_parsed_0, '$."tags"')) as firedamp_field_3
  from (select *, safe.parse_json(`Column 1`, wide_number_mode => 'round') as firedamp_parsed_0 from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) parsed) with_fields) firedamp_scanned cross join unnest(generate_array(1, 3)) as firedamp_nth) cells
where txt is not null
group by col, bucket, txt;

select bucket, cast(`key_4` as string), grouping(key_4), cast(sum(sum_0) as int64), cast(sum(sum_1) as int64), cast(sum(sum_2) as int64), cast(sum(sum_3) as int64), cast(sum(sum_4) as int64), cast(sum(sum_5) as int64)
from (select bucket, key_4, count(*) as sum_0, sum(size_2) as sum_1, sum(size_2 * size_2) as sum_2, count(case when not value_3 then 1 end) as sum_3, sum(size_5) as sum_4, sum(size_5 * size_5) as sum_5
  from (select case when unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 between -62135596800 and 253402300799 then cast(unix_micros(cast(date_trunc(cast(`Column 0` as datetime), day) as timestamp)) / 1000000 as int64) end as bucket,
    `firedamp_field_2` as key_4,
    `Column 0` as value_0,
    cast(`Column 1` as string) as value_1,
    `firedamp_field_0` as value_2,
    cast(ln(abs(cast(`firedamp_field_0` as float64))) * 256 as int64) as size_2,
    `firedamp_field_1` as value_3,
    cast(`firedamp_field_2` as string) as value_4,
    `firedamp_field_3` as value_5,
    cast(ln(abs(cast(`firedamp_field_3` as float64))) * 256 as int64) as size_5
  from (select *,
    safe_cast(to_json_string(json_query(firedamp_parsed_0, '$."box"."kg"')) as float64) as firedamp_field_0,
    case to_json_string(json_query(firedamp_parsed_0, '$."gift"')) when 'true' then true when 'false' then false end as firedamp_field_1,
    case when starts_with(to_json_string(json_query(firedamp_parsed_0, '$."note"')), '"') then json_value(firedamp_parsed_0, '$."note"') end as firedamp_field_2,
    array_length(json_query_array(firedamp_parsed_0, '$."tags"')) as firedamp_field_3
  from (select *, safe.parse_json(`Column 1`, wide_number_mode => 'round') as firedamp_parsed_0 from (select cast('2026-03-01' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1` union all select cast('2026-03-02' as date) as `Column 0`, cast('{"box": {"kg": 2.5}, "gift": true, "note": "a", "tags": [1, 2]}' as string) as `Column 1`) firedamp_literal) parsed) with_fields
  where `Column 0` >= date '2026-03-01' or `Column 0` is null) scanned where bucket in (1772323200, 1772409600)
  group by bucket, key_4) cells
group by grouping sets ((bucket), (bucket, key_4));

with firedamp_inner as (
with own as (select n from unnest(generate_array(1, 3)) as n) select * from own
)
select * from (select 0 as firedamp_question, row_number() over (order by n desc) as firedamp_place, cast(n as string) as firedamp_0, cast(null as string) as firedamp_1 from unnest(generate_array(1, 3)) as n order by n desc limit 2
) firedamp_answer
union all select * from (select 1 as firedamp_question, 0 as firedamp_place, cast(count(*) as string) as firedamp_0, cast(count(*) > 1 as string) as firedamp_1 from firedamp_inner
) firedamp_answer;

create schema `emulated-project`.`firedamp_scratch__0` options (default_table_expiration_days = 2);

create table `emulated-project`.`firedamp_scratch__0`.firedamp_mark options (expiration_timestamp = timestamp '2200-01-01 00:00:00+00') as select 1 as format, '' as run, ' as started;

create table `emulated-project`.`firedamp_scratch__0`.`probe` as
select 1 as id
;

create or replace view `emulated-project`.`firedamp_scratch__0`.`probe_view` as
select * from `emulated-project`.`firedamp_scratch__0`.`probe`
;

drop schema if exists `emulated-project`.`firedamp_scratch__0` cascade