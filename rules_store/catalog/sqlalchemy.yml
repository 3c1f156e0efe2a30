- id: sqlalchemy-declarative-base
  language: python
  message: >-
    SQLAlchemy 1.4 moved `declarative_base` to `sqlalchemy.orm`, and 2.0 warns about the old place.
  imports: |
    from sqlalchemy import orm
    from sqlalchemy.ext.declarative import declarative_base
  before: declarative_base
  after: orm.declarative_base
  examples:
    - before: Base = declarative_base()
      after: Base = orm.declarative_base()
  counter_examples:
    - |
      from sqlalchemy.orm import declarative_base
      Base = declarative_base()

- id: sqlalchemy-relation
  language: python
  message: SQLAlchemy 2.0 removed `relation`, another name for `relationship`.
  imports: from sqlalchemy.orm import relation, relationship
  before: relation
  after: relationship
  examples:
    - before: owner = relation('User')
      after: owner = relationship('User')
  counter_examples:
    - |
      from .compat import relation
      owner = relation('User')

- id: sqlalchemy-eagerload
  language: python
  message: SQLAlchemy 2.0 removed `eagerload`, another name for `joinedload`.
  imports: from sqlalchemy.orm import eagerload, joinedload
  before: eagerload
  after: joinedload
  examples:
    - before: query = query.options(eagerload(Order.lines))
      after: query = query.options(joinedload(Order.lines))
  counter_examples:
    - |
      from .compat import eagerload
      query = query.options(eagerload(Order.lines))

- id: sqlalchemy-select-list
  language: python
  message: Since SQLAlchemy 1.4 `select` takes its columns as arguments, and 2.0 refuses a list.
  imports: from sqlalchemy import select
  before: select([$$$COLUMNS])
  after: select($$$COLUMNS)
  examples:
    - before: query = select([users.c.id, users.c.name])
      after: query = select(users.c.id, users.c.name)
  counter_examples:
    - query = select([users], users.c.id > 3)
    - |
      from select import select
      ready = select([pipe])

- id: sqlalchemy-query-get
  language: python
  message: >-
    `Query.get` is legacy in SQLAlchemy 2.0. `Session.get`, new in 1.4, makes the same look-up.
  before: $SESSION.query($MODEL).get($KEY)
  after: $SESSION.get($MODEL, $KEY)
  examples:
    - before: user = session.query(User).get(7)
      after: user = session.get(User, 7)
  counter_examples:
    - user = session.query(User).options(eager).get(7)
