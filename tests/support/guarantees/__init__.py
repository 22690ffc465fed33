"""The parts of the guarantees' property test.

`model` says what may be proposed, `world` what may happen meanwhile, and `judge` what must hold.
A new tool needs an entry in `model.any_call` and, if it has an effect, one in `judge.EFFECTS`. A
new mode goes in `world.GRANTS`, a new event is a method of `World`, and what a policy asks of a
call goes in `Judge.may_decide` and `Judge.is_cleared`.
"""
