-- Generates {rows} orders over the 91 days from 2024-01-01, with their items, payments and
-- dimensions. Each draw is a few digits of an MD5, so the same number always gives the same rows.
create temp macro draw(digest, nth) as
    (cast('0x' || substr(digest, 4 * nth - 3, 4) as integer) + 0.5) / 65536;
create temp macro one_of(choices, chance) as choices[cast(ceil(len(choices) * chance) as integer)];

create schema raw;

create table raw.stores as
select
    cast(n + 1 as integer) as store_id,
    ['North', 'South', 'East', 'West'][n % 4 + 1] as region,
    cast(200 + 900 * draw(md5('store' || n), 1) as integer) as floor_area
from range(40) as numbers (n);

create table raw.products as
select
    cast(n + 1 as integer) as product_id,
    one_of(['Garden', 'Kitchen', 'Books', 'Toys', 'Sports', 'Office'], draw(md5('product' || n), 1)) as category,
    round(2 + 40 * pow(draw(md5('product' || n), 2), 2), 2) as unit_cost,
    round(0.1 + 5 * draw(md5('product' || n), 3), 2) as weight_kg
from range(500) as numbers (n);

create table raw.customers as
select
    cast(n + 1 as integer) as customer_id,
    'customer' || n || '@example.com' as email,
    one_of(['consumer', 'consumer', 'consumer', 'business', 'school'], draw(md5('customer' || n), 1)) as segment
from range({rows} // 10) as numbers (n);

create table raw.fx_rates as
select
    date '2024-01-01' + cast(n as integer) as rate_date,
    currency,
    round(usual * (1 + swing * (draw(md5(currency || n), 1) - 0.5)), 4) as usd_rate
from range(91) as numbers (n),
    (values ('USD', 1.0, 0.0), ('EUR', 1.09, 0.02), ('GBP', 1.27, 0.02)) as currencies (currency, usual, swing)
order by rate_date, currency;

create table raw.orders as
select
    n + 1 as order_id,
    timestamp '2024-01-01' + to_seconds(n * 91 * 86400 // {rows}) as ordered_at,
    cast(ceil({rows} // 10 * draw(a, 1)) as integer) as customer_id,
    cast(ceil(40 * draw(a, 2)) as integer) as store_id,
    case when draw(a, 3) < 0.06 then 'cancelled' when draw(a, 3) < 0.14 then 'returned' else 'delivered' end as status,
    one_of(['web', 'web', 'app', 'counter'], draw(a, 4)) as channel,
    one_of(['USD', 'USD', 'EUR', 'GBP'], draw(a, 5)) as currency,
    cast(one_of([0, 0, 0, 0.05, 0.1, 0.2], draw(a, 6)) as double) as discount_rate,
    round(3 + 6 * draw(a, 7), 2) as shipping_fee
from (select n, md5('order' || n) as a from range({rows}) as numbers (n));

create table raw.order_items as
select item_id, order_id, product_id, quantity, round(unit_cost * markup, 2) as unit_price
from (
    select
        3 * order_id + line as item_id,
        order_id,
        md5('item' || item_id) as a,
        cast(ceil(500 * draw(a, 1)) as integer) as product_id,
        cast(ceil(5 * pow(draw(a, 2), 3)) as integer) as quantity,
        1.7 + 0.6 * draw(a, 3) as markup
    from raw.orders, range(3) as lines (line)
    where line = 0 or draw(md5('item' || item_id), 4) < 0.5
)
join raw.products using (product_id)
order by item_id;

create table raw.payments as
select
    order_id + 5000000 as payment_id,
    order_id,
    least(ordered_at + to_seconds(cast(7200 * draw(md5('pay' || order_id), 1) as integer)), timestamp '2024-03-31 23:59:59')
        as paid_at,
    one_of(['card', 'card', 'card', 'wallet', 'transfer'], draw(md5('pay' || order_id), 2)) as method,
    cast(100 * (goods * (1 - discount_rate) + shipping_fee) as bigint) as amount_cents
from raw.orders
join (
    select order_id, cast(sum(quantity * cast(unit_price as decimal(9, 2))) as double) as goods
    from raw.order_items
    group by order_id
) using (order_id)
where status <> 'cancelled'
order by order_id;
