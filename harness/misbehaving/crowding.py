"""Callers who send very many cheap requests at once."""

from itertools import count, repeat

from harness.misbehaving.plans import Plan, asking


def many_reads(target):
    """One token with 500 connections of uncached reads"""
    return Plan([asking(map(target.new_seat().read_sheet, count()))] * 500)


def many_writes(target):
    """One token with 200 connections of rolls"""
    return Plan([asking(repeat(target.new_seat().roll()))] * 200)


CALLERS = [many_reads, many_writes]
