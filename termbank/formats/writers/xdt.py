"""A MultiTerm termbase definition: its languages, its fields, and the level at which each stands."""

from collections.abc import Iterable, Mapping, Sequence

from termbank.formats.writers.markup import escape, legal
from termbank.glossary.languages import english_name

Fields = Mapping[str, Sequence[str]]  # the values of each pick list, and none for text

_LEVELS = {"Entry level": 0, "Index level": 2, "Term level": 3}
_FIELD = 1


def definition(title: str, languages: Iterable[str], levels: Sequence[Fields]) -> str:
    """`levels` has the fields of the entry, of a language and of a term."""
    tree = ""
    for (name, kind), fields in reversed(list(zip(_LEVELS.items(), levels, strict=True))):
        tree = _node(name, kind, "".join(_node(field, _FIELD) for field in fields) + tree)
    indexes = "".join(
        f"<ItemLocale>{escape(code.upper())}</ItemLocale><ItemText>{escape(english_name(code))}</ItemText>"
        "<IsTargetOnly>false</IsTargetOnly>\n"
        for code in languages
    )
    names = dict.fromkeys(name for fields in levels for name in fields)
    kinds = "".join(_structure(name, [fields[name] for fields in levels if name in fields]) for name in names)
    return legal(
        '<?xml version="1.0" encoding="UTF-8"?>\n<Output xmlns:dt="urn:schemas-microsoft-com:datatypes"><Object>\n'
        f"<Tree>{tree}</Tree>\n<Languages>{indexes}</Languages>\n<TerminologyFields>{kinds}</TerminologyFields>\n"
        f"{_typed('Option', 'i4', 2)}{_typed('CaseSensitive', 'boolean', 1)}{_typed('IgnoreNonAlpha', 'boolean', 0)}"
        f"<TermbaseDescription>{escape(title)}</TermbaseDescription><CopyrightText/><SplashImage/><IconFile/><RefInfo/>"
        f'</Object>\n<Schema><Schema name="Termbase Definition">{_schema()}</Schema></Schema></Output>\n'
    )


def _typed(tag: str, kind: str, value: object) -> str:
    return f'<{tag} dt:dt="{kind}">{escape(str(value))}</{tag}>'


def _node(name: str, kind: int, children: str = "") -> str:
    is_level = int(kind != _FIELD)
    flags = {"Mandatory": is_level, "Multiply": is_level, "Readonly": 0}
    return (
        f'<Node ID="0">{_typed("TextChild", "string", name)}{_typed("NodeType", "i4", kind)}'
        f"{''.join(_typed(flag, 'boolean', value) for flag, value in flags.items())}<labels/><description/>\n"
        f"{children}</Node>"
    )


def _structure(name: str, lists: list[Sequence[str]]) -> str:
    """MultiTerm gives a name one type, at whichever levels it stands."""
    values = dict.fromkeys(value for one in lists for value in one) if all(lists) else {}
    listed = "".join(f"<PicklistValue>{escape(value)}</PicklistValue>" for value in values)
    return (
        f'<Node ID="0">{_typed("TextChild", "string", name)}'
        f"<Structure><Type>{'Picklist' if values else 'Text'}</Type>{listed}<History>F</History></Structure></Node>\n"
    )


def _occurs(times: str) -> str:
    return f'<description/><Occurences><Level minOccurs="{times[0]}" maxOccurs="{times[1]}"/></Occurences>'  # sic


def _attribute(name: str, kind: str = 'type=""') -> str:
    return f'<AttributeType name="{name}" {kind}>{_occurs("11")}</AttributeType>'


def _element(name: str, times: str, *children: str, content: str = "eltOnly", more: str = "") -> str:
    start = f'<ElementType name="{name}" content="{content}" order="many"{more and " "}{more}>'
    return f"{start}{_occurs(times)}{''.join(children)}</ElementType>"


def _schema() -> str:
    """The elements of MultiTerm XML, which are the same in every termbase."""
    text, number = 'type="string"', 'type="ui4"'
    kinds = _attribute("type", 'type="enumeration" values="origination|modification"')
    history = _element(
        "transacGrp",
        "0*",
        _element("transac", "0*", kinds, content="textOnly", more=text),
        _element("date", "0*", content="textOnly", more='type="date"'),
    )
    field = _element("descrip", "0*", _attribute("type"), content="mixed", more=text)
    fields = _element("descripGrp", "0*", field, more='history="F"')
    language = _element(
        "languageGrp",
        "0*",
        _element("language", "0*", _attribute("lang"), _attribute("type"), content="empty"),
        _element("termGrp", "1*", _element("term", "11", content="textOnly", more=text), history, fields),
        fields,
    )
    concept = _element(
        "conceptGrp",
        "1*",
        _element("concept", "11", content="textOnly", more=number),
        _element("system", "01", content="textOnly", more=number),
        history,
        fields,
        language,
    )
    return f'<ElementType name="mtf" content="eltOnly" order="many"><description/>{concept}</ElementType>'
