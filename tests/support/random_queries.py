"""Random queries for any schema, with aliases, fragments, variables and directives."""

from graphql import (
    OverlappingFieldsCanBeMergedRule,
    get_named_type,
    is_abstract_type,
    is_enum_type,
    is_leaf_type,
    is_required_argument,
    parse,
    validate,
)


class RandomQuery:
    """`values` has the values to choose from, by the name of an argument or of its type."""

    def __init__(self, schema, random, values):
        self._schema, self._random, self._values = schema, random, values
        self._declared, self._fragments = {}, {}
        body = self._selection(schema.query_type, 4)
        declared = ", ".join(f"${name}: {text}" for name, (text, _) in self._declared.items())
        fragments = [f"fragment {n} on {on} {text}" for n, (on, text) in self._fragments.items()]
        self.text = "\n".join([f"query {declared and f'({declared})'} {body}", *fragments])
        self.tree = parse(self.text)
        self.is_valid = not validate(schema, self.tree, [OverlappingFieldsCanBeMergedRule])

    def variables(self):
        """A new set of values each time. `...` stands for a variable that is left out."""
        chosen = {name: self._random.choice(given) for name, (_, given) in self._declared.items()}
        return {name: value for name, value in chosen.items() if value is not ...}

    def _chance(self, chance):
        return self._random.random() < chance

    def _selection(self, kind, depth):
        parts = [self._part(kind, depth) for _ in range(self._random.randint(1, 4))]
        return f"{{ {' '.join(parts)} }}"

    def _part(self, kind, depth):
        if depth and self._chance(0.6 if is_abstract_type(kind) else 0.15):
            return self._fragment(kind, depth)
        fields = [
            (name, field)
            for name, field in getattr(kind, "fields", {}).items()
            if (depth or is_leaf_type(get_named_type(field.type))) and self._can_call(field)
        ]
        objects = [each for each in fields if not is_leaf_type(get_named_type(each[1].type))]
        if not fields or self._chance(0.1):
            return f"{self._alias()}__typename {self._directives()}"
        name, field = self._random.choice(objects if objects and self._chance(0.4) else fields)
        below = get_named_type(field.type)
        call = f"{self._alias()}{name}{self._arguments(field)}"
        return " ".join(  # A field that is selected twice has its selections merged.
            f"{call} {self._directives()} "
            + ("" if is_leaf_type(below) else self._selection(below, depth - 1))
            for _ in range(1 + self._chance(0.15))
        )

    def _fragment(self, kind, depth):
        members = self._schema.get_possible_types(kind) if is_abstract_type(kind) else [kind]
        member = self._random.choice(members)
        on = self._random.choice([member, member, kind, *member.interfaces])
        if self._chance(0.5):
            condition = "" if on is kind and self._chance(0.5) else f"on {on}"
            return f"... {condition} {self._directives()} {self._selection(on, depth - 1)}"
        known = [name for name, (other, _) in self._fragments.items() if other is on]
        if not known or self._chance(0.5):
            text = self._selection(on, depth - 1)
            known = [f"F{len(self._fragments)}"]
            self._fragments[known[0]] = on, text
        return f"...{self._random.choice(known)} {self._directives()}"

    def _alias(self):
        return f"a{self._random.randrange(50)}: " if self._chance(0.3) else ""

    def _directives(self):
        used = [name for name in ("skip", "include") if self._chance(0.07)]
        return " ".join(f"@{name}(if: {self._condition()})" for name in used)

    def _condition(self):
        if self._chance(0.3):
            return self._random.choice(["true", "false"])
        return self._variable("Boolean = true", [True, True, False, False, ..., None])

    def _variable(self, declaration, choices):
        name = f"v{len(self._declared)}"
        self._declared[name] = declaration, choices
        return f"${name}"

    def _choices(self, name, argument):
        kind = get_named_type(argument.type)
        if is_enum_type(kind):
            return list(kind.values)
        return self._values.get(name) or self._values.get(kind.name)

    def _can_call(self, field):
        return all(self._choices(n, a) for n, a in field.args.items() if is_required_argument(a))

    def _arguments(self, field):
        given = [
            f"{name}: {self._variable(str(argument.type), choices)}"
            for name, argument in field.args.items()
            if (choices := self._choices(name, argument))
            and (is_required_argument(argument) or self._chance(0.2))
        ]
        return f"({', '.join(given)})" if given else ""
