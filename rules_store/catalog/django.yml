- id: django-force-text
  language: python
  message: Django 4.0 removed `force_text`, which only called `force_str`.
  imports: from django.utils.encoding import force_str, force_text
  before: force_text
  after: force_str
  examples:
    - before: result = force_text(raw)
      after: result = force_str(raw)
  counter_examples:
    - |
      def force_text(*given):
          return given
      result = force_text(raw)

- id: django-smart-text
  language: python
  message: Django 4.0 removed `smart_text`, which only called `smart_str`.
  imports: from django.utils.encoding import smart_str, smart_text
  before: smart_text
  after: smart_str
  examples:
    - before: result = smart_text(raw)
      after: result = smart_str(raw)
  counter_examples:
    - |
      def smart_text(*given):
          return given
      result = smart_text(raw)

- id: django-ugettext
  language: python
  message: Django 4.0 removed `ugettext`, which only called `gettext`.
  imports: from django.utils.translation import gettext, ugettext
  before: ugettext
  after: gettext
  examples:
    - before: result = ugettext('Saved')
      after: result = gettext('Saved')
  counter_examples:
    - |
      def ugettext(*given):
          return given
      result = ugettext('Saved')

- id: django-ugettext-lazy
  language: python
  message: Django 4.0 removed `ugettext_lazy`, which only called `gettext_lazy`.
  imports: from django.utils.translation import gettext_lazy, ugettext_lazy
  before: ugettext_lazy
  after: gettext_lazy
  examples:
    - before: result = ugettext_lazy('Name')
      after: result = gettext_lazy('Name')
  counter_examples:
    - |
      def ugettext_lazy(*given):
          return given
      result = ugettext_lazy('Name')

- id: django-ungettext
  language: python
  message: Django 4.0 removed `ungettext`, which only called `ngettext`.
  imports: from django.utils.translation import ngettext, ungettext
  before: ungettext
  after: ngettext
  examples:
    - before: result = ungettext('day', 'days', count)
      after: result = ngettext('day', 'days', count)
  counter_examples:
    - |
      def ungettext(*given):
          return given
      result = ungettext('day', 'days', count)

- id: django-is-safe-url
  language: python
  message: Django 4.0 removed `is_safe_url`, which only called `url_has_allowed_host_and_scheme`.
  imports: from django.utils.http import is_safe_url, url_has_allowed_host_and_scheme
  before: is_safe_url
  after: url_has_allowed_host_and_scheme
  examples:
    - before: result = is_safe_url(target, hosts)
      after: result = url_has_allowed_host_and_scheme(target, hosts)
  counter_examples:
    - |
      def is_safe_url(*given):
          return given
      result = is_safe_url(target, hosts)

- id: django-url
  language: python
  message: Django 4.0 removed `django.conf.urls.url`, which only called `re_path`.
  imports: |
    from django.conf.urls import url
    from django.urls import re_path
  before: url($$$ARGUMENTS)
  after: re_path($$$ARGUMENTS)
  examples:
    - before: routes = [url(r'^cart/$', show_cart)]
      after: routes = [re_path(r'^cart/$', show_cart)]
  counter_examples:
    - |
      from tornado.web import url
      routes = [url(r'/cart', CartHandler)]

- id: django-assert-queryset-equal
  language: python
  message: Django 5.1 removed `assertQuerysetEqual`, which 4.2 respelt as `assertQuerySetEqual`.
  before: self.assertQuerysetEqual
  after: self.assertQuerySetEqual
  examples:
    - before: |
        def test_it(self):
            self.assertQuerysetEqual(orders, [])
      after: |
        def test_it(self):
            self.assertQuerySetEqual(orders, [])
  counter_examples:
    - checks.assertQuerysetEqual(orders, [])

- id: django-check-constraint
  language: python
  message: >-
    Django 5.1 renamed the `check` of `CheckConstraint` to `condition`, which earlier versions
    do not take.
  imports: from django.db import models
  before: models.CheckConstraint(check=$TEST, name=$NAME)
  after: models.CheckConstraint(condition=$TEST, name=$NAME)
  examples:
    - before: rule = models.CheckConstraint(check=is_adult, name='adult')
      after: rule = models.CheckConstraint(condition=is_adult, name='adult')
  counter_examples:
    - |
      from . import models
      rule = models.CheckConstraint(check=is_adult, name='adult')
