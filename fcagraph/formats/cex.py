"""ConExp's XML, versions 1 and 2."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ErrorString, ExpatError

from fcagraph.core.quoting import quoted
from fcagraph.core.wording import option
from fcagraph.errors import InputError
from fcagraph.formats.limits import MAX_ROWS, check_limit
from fcagraph.formats.markup import parse_xml
from fcagraph.formats.options import Options
from fcagraph.formats.record import Record, Report, at, from_lists


def read_cex(text: str, options: Options, report: Report) -> Record:
    contexts = _parse(text).findall("Contexts/Context")
    if not contexts:
        raise InputError("It is XML, but holds no ConExp context.")
    wanted = options.sheet or (options.like.sheet if options.like.shape == "cex" else None)
    numbers = [str(number) for number in range(1, len(contexts) + 1)]
    if wanted and wanted not in numbers:
        raise InputError(
            f"{option('sheet')} takes the number of a context, from 1 to {len(contexts)}."
        )
    if not wanted and len(contexts) > 1:
        report.notice(
            f"Read the first of {len(contexts)} contexts. {option('sheet', 2)} chooses another."
        )
    context = contexts[numbers.index(wanted or "1")]
    attributes, objects = context.findall("Attributes/Attribute"), context.findall("Objects/Object")
    columns = {attribute.get("Identifier"): number for number, attribute in enumerate(attributes)}
    if len(columns) < len(attributes):
        raise InputError("Two attributes have the same Identifier.")
    try:
        lists = [
            [columns[has.get("AttributeIdentifier")] for has in row.iterfind("Intent/HasAttribute")]
            for row in objects
        ]
    except KeyError as error:
        raise InputError(
            f"An object has the attribute {quoted(error.args[0])}, which is not declared."
        ) from None
    report.shape = "a ConExp context"
    record = from_lists(
        report.distinct("object", _names(objects)),
        report.distinct("attribute", _names(attributes)),
        lists,
        "cex",
    )
    return record.noting(sheet=wanted)


def _names(elements: list[Element]) -> list[str]:
    return [element.findtext("Name", "").strip() for element in elements]


def _parse(text: str) -> Element:
    check_limit(text.count("<") - text.count("</"), MAX_ROWS, "elements")
    tree = TreeBuilder()
    try:
        data = text.lstrip().encode(errors="surrogatepass")
        parse_xml(data, tree.start, tree.data, tree.end, "utf-8")
    except ExpatError as error:
        raise at(error.lineno, f"The XML is malformed: {ErrorString(error.code)}.") from None
    return tree.close()
