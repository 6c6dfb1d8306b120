"""What the OpenAPI schema says beyond what the serializers show."""

from typing import Any

from drf_spectacular import openapi

from termbank.api.errors import CODES

_ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message", "fields"],
            "properties": {
                "code": {"type": "string", "enum": list(CODES.values())},
                "message": {"type": "string"},
                "fields": {"type": "object", "additionalProperties": {"type": "string"}},
            },
        }
    },
}


class AutoSchema(openapi.AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        filters = getattr(self.view, "filters", None) if getattr(self.view, "action", "") == "list" else None
        return [filters] if filters else []

    def get_tags(self) -> list[str]:
        return [getattr(self.view, "basename", "schema")]

    def get_operation_id(self) -> str:
        return f"{self.get_tags()[0]}_{getattr(self.view, 'action', 'retrieve')}".replace("-", "_")


def add_errors(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Error"] = _ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = {"description": "The request was refused.", "content": content}
    return result
