"""The functions of `opl_export.stdlib.organiser.schema`, written out for one class of records."""

from abc import ABC
from collections.abc import Callable
from typing import Any

from opl_export.exporter.scripts import typed
from opl_export.exporter.scripts.entities import Class, Unsupported
from opl_export.exporter.scripts.inference.builder import Argument, is_unknown, only_class
from opl_export.exporter.scripts.inference.operators import Operators
from opl_export.exporter.scripts.typed import Value
from opl_export.language.keywords import FLOAT, STRING
from opl_export.portable import opl
from opl_export.portable.fields import Field
from opl_export.stdlib.organiser.schema import Schema

_GET, _SET = vars(Field)["value"].fget, vars(Field)["value"].fset


class RecordPrimitives(Operators, ABC):
    def _schema(self, kind: Value) -> Schema:
        named = only_class(kind)
        cls = named and named.only_value
        if not isinstance(cls, Class) or cls.items is not None:
            raise Unsupported("Records needs one dataclass here", "name it in the call")
        schemas = self.script.schemas
        if cls not in schemas:
            try:
                annotations = {name: field.annotation for name, field in cls.fields.items()}
                schemas[cls] = Schema(annotations, len(schemas))
            except TypeError as error:
                raise Unsupported(f"{cls.name}: {error}", "see docs/organiser.md") from None
        return schemas[cls]

    def _keyword(self, result: object, function: Callable[..., Any], *arguments: object) -> Value:
        gives = self.type(self.script.class_of_value(result))  # type: ignore[arg-type]
        values = [each for each in arguments if isinstance(each, Value)]
        constants = {at: each for at, each in enumerate(arguments) if not isinstance(each, Value)}
        return self.kept(typed.InvokeForeign(gives, function, values, constants))

    def _converted(self, name: str, value: Value) -> Value:
        function = self.script.library("organiser.columns", name)
        return self.call(self.literal(function), [Argument(value)])

    def _of_logical_of(self, kind: Value) -> Value:
        return self.literal(self._schema(kind).fields[0].key[0])

    def _of_types_of(self, kind: Value) -> Value:
        return self.literal(self._schema(kind).types)

    def _of_labels_of(self, kind: Value) -> Value:
        return self.literal(self._schema(kind).labels)

    def _of_open_records(self, kind: Value, path: Value) -> Value:
        fields = self._schema(kind).fields
        return self._keyword(0, opl.TRAP_OPEN, self.primitive("head", path), *fields)

    def _of_use_records(self, kind: Value) -> Value:
        return self._keyword(None, opl.USE, self._schema(kind).logical)

    def _of_read_record(self, kind: Value) -> Value:
        arguments = []
        for name, sort, field in self._schema(kind).columns:
            kept = self._keyword({STRING: "", FLOAT: 0.0}.get(field.kind, 0), _GET, field)
            arguments.append(Argument(self._converted(f"restore_{sort}", kept), name))
        return self.call(kind, arguments)

    def _of_write_record(self, kind: Value, record: Value) -> Value:
        for name, sort, field in self._schema(kind).columns:
            kept = self._converted(f"keep_{sort}", self.call_attribute(record, name, None))
            if is_unknown(kept):
                return self.unknown()
            self._keyword(None, _SET, field, kept)
        return self.literal(None)
