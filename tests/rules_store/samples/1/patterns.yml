- id: p1
  language: python
  message: Amounts are in cents now.
  imports: from shop import billing
  before: billing.charge($A)
  after: billing.charge_cents($A * 100)
  paths:
  - shop/
  examples:
  - before: billing.charge(net)
    after: billing.charge_cents(net * 100)
  counter_examples:
  - battery.charge(3)
  history:
    format: 1
    words:
    - charge
    origin: a known change in this repository
    non_data_size: 3
    instances:
    - project: acme/shop
      commit: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
      time: '2026-01-02'
      author: maintainer
      file: shop/cart.py
      class_name: Cart
      method: pay
      line: 12
    landings:
    - commit: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
      time: 1700000000
      count: 4
      pull_number: 7
      ends_old_form: true
    reversals:
    - commit: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb
      time: 1700000500
      count: 1
    is_also_given: true
    is_remembered: true
