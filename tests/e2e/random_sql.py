"""Generates SELECTs that nest the constructs which column lineage must follow."""

import random

TABLES = {"t": ["k", "a", "b", "c"], "u": ["k", "a", "d", "e"], "v": ["j", "f", "g", "h"]}
NAMES = ["k", "a", "b", "d", "x", "y"]


def relation(table):
    return f'"shop"."main"."{table}"'


class RandomSql:
    """Every value is an integer, and no result depends on the order of rows."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.aliases = 0

    def query(self, depth=2, ctes=None):
        """Returns the SQL and its columns. Some do not bind, and the caller drops those."""
        ctes = dict(ctes or {})
        prefix = ""
        if depth and self.chance(0.4):
            body, columns = self.query(depth - 1, ctes)
            name = self.pick(["one", "two"])
            ctes[name] = columns
            prefix = f"with {name} as ({body}) "
        sql, columns = self.select(depth, ctes)
        if depth and self.chance(0.25):
            other, others = self.select(0, ctes)
            if self.chance(0.3):
                sql = f"({sql}) union all by name ({other})"
                columns = list(dict.fromkeys(columns + others))
            else:
                operator = self.pick(["union", "union all", "union all", "except", "intersect"])
                items = ", ".join(self.pick(others) for _ in columns)
                sql = f"({sql}) {operator} select {items} from ({other})"
        return prefix + sql, columns

    def chance(self, probability):
        return self.random.random() < probability

    def table(self, depth, ctes):
        self.aliases += 1
        alias = f"s{self.aliases}"
        if ctes and self.chance(0.6):
            name = self.pick(list(ctes))
            sql, columns = name, ctes[name]
        elif depth and self.chance(0.4):
            body, columns = self.query(depth - 1, ctes)
            sql = f"({body})"
        else:
            name = self.pick(list(TABLES))
            sql, columns = relation(name), TABLES[name]
        if self.chance(0.1):
            columns = self.random.sample(columns, len(columns))
            return f"{sql} as {alias}({', '.join(columns)})", alias, columns
        return f"{sql} as {alias}", alias, columns

    def tables(self, depth, ctes):
        """The FROM clause, the names that it offers, and the columns of its star."""
        sql, alias, star = self.table(depth, ctes)
        names = [f"{alias}.{column}" for column in star]
        if self.chance(0.5):
            other, alias, columns = self.table(0, ctes)
            more = [f"{alias}.{column}" for column in columns]
            kind = self.pick(["", "left", "right", "full", "semi", "anti"])
            shared = [column for column in star if column in columns]
            if shared and self.chance(0.3):
                sql += f" natural {kind} join {other}"
                columns = [column for column in columns if column not in shared]
            elif shared and self.chance(0.6):
                key = self.pick(shared)
                sql += f" {kind} join {other} using ({key})"
                columns = [column for column in columns if column != key]
            else:
                sql += f" {kind} join {other} on {self.pick(names)} = {self.pick(more)}"
            if kind not in ("semi", "anti"):
                names, star = names + more, star + columns
        bare = [column for column in star if star.count(column) == 1]
        return sql, names + bare + [f'"{column.upper()}"' for column in bare], star

    def subquery(self, names, item):
        table = self.pick(list(TABLES))
        own = self.pick(TABLES[table])
        where = f"{self.pick(TABLES[table])} = {self.pick(names)}"
        return f"(select {item.format(own)} from {relation(table)} where {where})"

    def value(self, names):
        a, b, c = (self.pick(names) for _ in range(3))
        return self.pick(
            [a] * 6
            + [
                f"{a} + {b}",
                f"cast({a} as bigint)",
                f"coalesce({a}, {b})",
                f"case when {a} > 1 then {b} else {c} end",
                f"greatest({a}, {b})",
                f"list_max(list_transform([{a}, {b}], lambda z: z + {c}))",
                f"{{'p': {a}, 'q': {b}}}.q",
                f"({a}).abs()",
                self.subquery(names, "max({})"),
            ]
        )

    def condition(self, names):
        a, b = self.pick(names), self.pick(names)
        return self.pick(
            [
                f"{a} is not null",
                f"{a} <> {b}",
                f"{a} between 1 and 3 and {b} > 0",
                f"{a} in {self.subquery(names, '{}')}",
                f"not exists {self.subquery(names, '*')}",
            ]
        )

    def select(self, depth, ctes):
        tables, names, star = self.tables(depth, ctes)
        columns = self.random.sample(NAMES, self.random.randint(2, 4))
        style = self.pick(["star", "plain", "plain", "group", "window"])
        values = [self.value(names) for _ in columns]
        tail = ""
        if style == "plain" and self.chance(0.4):
            values[-1] = f"{columns[0]} + 1"
        elif style == "group":
            values[1:] = [f"{self.pick(['sum', 'max', 'count'])}({v})" for v in values[1:]]
            tail = f" group by {self.pick(['all', '1', columns[0], 'rollup (1)'])}"
            tail += self.pick(["", f" having min({self.pick(names)}) > 0", " having count(*) > 1"])
        elif style == "window":
            frame = f"partition by {self.pick(names)} order by {self.pick(names)}"
            values[0] = f"sum({self.pick(names)}) over w"
            tail = f" window w as ({frame})"
            tail += self.pick(["", f" qualify {columns[0]} > 1", " qualify rank() over w = 1"])
        items = ", ".join(f"{value} as {name}" for value, name in zip(values, columns, strict=True))
        if style == "star":
            items, columns = self.star(names, star)
        where = f" where {self.condition(names + columns)}" if self.chance(0.4) else ""
        distinct = "distinct " if self.chance(0.1) else ""
        tail += " order by all limit 5" if self.chance(0.1) else ""
        return f"select {distinct}{items} from {tables}{where}{tail}", columns

    def star(self, names, star):
        one = self.pick(star)
        columns = [c if c not in star[:at] else f"{c}_1" for at, c in enumerate(star)]
        return self.pick(
            [
                ("*", columns),
                ("*", columns),
                (f"* exclude ({one})", [column for column in columns if column != one]),
                (f"* replace ({self.value(names)} as {one})", columns),
                (f"* rename ({one} as r)", ["r" if c == one else c for c in columns]),
            ]
        )
