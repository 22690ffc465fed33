import pytest

from kitebase.desk.mail.subjects import bare, is_a_forward, is_an_answer, without_fwd, without_re


@pytest.mark.parametrize(
    "before",
    [
        "Re: ",
        "[EXTERNAL] Re: ",
        "RE: [EXT] Re: ",
        "EXTERNAL: AW: Re[2]: ",
        "***SPAM*** Re: ",
        "AW: [Extern] ",
        "[EXTERNE] RE : ",
        "[help-list] Odp: [External Email] SV: ",
        "【外部】回复：",
        "ΑΠ: ",
    ],
)
def test_tags_and_prefixes_are_passed_over(before):
    subject = f"{before}Locked out"
    assert is_an_answer(subject)
    assert (without_re(subject), bare(subject)) == ("Locked out", "locked out")


@pytest.mark.parametrize("subject", ["[EXT] Hi", "Ref: 12", "Fwd: Re: Hi", "Refund: when?", ""])
def test_other_subjects_answer_nothing(subject):
    assert not is_an_answer(subject)


def test_a_lists_tag_may_move_but_a_number_tells_subjects_apart():
    assert bare("[Help] Re: Hi [EXTERNAL]") == bare("Re: [Help] Hi") == "hi"
    assert bare("Re: [Order 12] Late") != bare("Re: [Order 13] Late")
    assert bare("[Bug]") != bare("[Idea]")


@pytest.mark.parametrize("subject", ["Fwd: Hi", "[EXT] WG: Hi", "TR : Hi", "[Fwd: Hi]", "İLT: Hi"])
def test_a_forwards_prefix_comes_off(subject):
    assert is_a_forward(subject)
    assert not is_a_forward(f"Re: {subject}")
    assert without_fwd(subject) == "Hi"
