"""graphql-core's errors about a value, reworded to match the rest of the service."""

import re

from graphql import GraphQLEnumType, GraphQLError, GraphQLSchema

from awen_core import validation
from awen_core.names import listed

_IN_VARIABLE = re.compile(r"Variable '(\$\w+)' has invalid value(?: at (\S+))?: (.*)", re.DOTALL)
_OF_FIELD = re.compile(r"Expected value of type '\w+' (not )?to include \w+ field '(.*?)'")
_SUGGESTION = re.compile(r" Did you mean .*?\?")
_OF_ENUM = re.compile(r"Enum '(\w+)' cannot represent.*|Value .* does not exist in '(\w+)' enum.*")
_COMPLAINTS = {
    r"Int cannot represent non 32-bit.*": "is too far from zero",
    r"Int cannot represent.*": validation.WHOLE_NUMBER,
    r"Float cannot represent.*": validation.NUMBER,
    r"(String|ID) cannot represent.*": validation.TEXT,
    r"Boolean cannot represent.*": validation.TRUE_OR_FALSE,
    r"Value cannot represent a DateTime.*": validation.TIME,
    r"Expected a value of non-null type .*": validation.MISSING,
    r"(Argument .*)?Expected (value of|variable .*) non-null type .*": "must not be null",
    r"Expected value of type '\w+' to be an object.*": validation.OBJECT,
}


def in_plain_words(error: GraphQLError, schema: GraphQLSchema) -> str:
    """A value in a variable is named by its path, and one in the query by line and column."""
    if error.message == "Validation aborted.":
        return "The query repeats its fields too often to be checked. Ask for each only once."
    if sent := _IN_VARIABLE.fullmatch(error.message):
        variable, path, message = sent.groups("")
        value = path[1:] if path.startswith(".") else variable + path
        within = f"{value}.{{}}" if path else "{}"
    elif error.locations:
        line, column = error.locations[0]
        at, message = f"at line {line}, column {column}", error.message
        value, within = f"The value {at}", f"{{}}, {at},"
    else:
        message, value, within = error.message, "A value", "{}"
    if field := _OF_FIELD.match(message):
        hint = _SUGGESTION.match(message, field.end() + 1)
        complaint = validation.UNKNOWN if field[1] else validation.MISSING
        return f"{within.format(field[2])} {complaint}.{hint[0] if hint else ''}"
    reworded = _choices(message, schema) or validation.reworded(message, _COMPLAINTS)
    return f"{value} {reworded}." if reworded else error.message


def _choices(message: str, schema: GraphQLSchema) -> str | None:
    found = _OF_ENUM.match(message)
    enum = schema.get_type(found[1] or found[2]) if found else None
    if not isinstance(enum, GraphQLEnumType):
        return None
    quotes = ", without quotes" if "non-enum value" in message else ""
    return f"must be {listed(enum.values, 'or')}{quotes}"
