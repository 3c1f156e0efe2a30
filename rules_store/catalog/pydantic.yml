- id: pydantic-parse-obj
  language: python
  message: >-
    pydantic 2 deprecates `parse_obj`, which only calls `model_validate`. Models of pydantic 1
    do not have the new name.
  before: $MODEL.parse_obj($DATA)
  after: $MODEL.model_validate($DATA)
  examples:
    - before: order = Order.parse_obj(payload)
      after: order = Order.model_validate(payload)
  counter_examples:
    - mesh = loader.parse_obj(path, scale)

- id: pydantic-parse-obj-as
  language: python
  message: pydantic 2 deprecates `parse_obj_as`, which only asks a `TypeAdapter`.
  imports: from pydantic import TypeAdapter, parse_obj_as
  before: parse_obj_as($TYPE, $DATA)
  after: TypeAdapter($TYPE).validate_python($DATA)
  examples:
    - before: ids = parse_obj_as(list[int], payload)
      after: ids = TypeAdapter(list[int]).validate_python(payload)
  counter_examples:
    - |
      from pydantic.v1 import parse_obj_as
      ids = parse_obj_as(list[int], payload)

- id: pydantic-fields-set
  language: python
  message: >-
    pydantic 2 deprecates `__fields_set__`, which is the same set as `model_fields_set`. Models
    of pydantic 1 do not have the new name.
  before: $KEY in $MODEL.__fields_set__
  after: $KEY in $MODEL.model_fields_set
  examples:
    - before: given = 'note' in order.__fields_set__
      after: given = 'note' in order.model_fields_set
  counter_examples:
    - order.__fields_set__ = set()

- id: pydantic-update-forward-refs
  language: python
  message: >-
    pydantic 2 deprecates `update_forward_refs`, which only forces `model_rebuild`. Models of
    pydantic 1 do not have the new name.
  before: $MODEL.update_forward_refs()
  after: $MODEL.model_rebuild(force=True)
  examples:
    - before: Folder.update_forward_refs()
      after: Folder.model_rebuild(force=True)
  counter_examples:
    - Folder.update_forward_refs(File=File)
