from django import template

from wearables.basics.advice import unless_desktop

register = template.Library()
register.simple_tag(unless_desktop)
