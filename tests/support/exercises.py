"""Works a practice card's page as a browser would: by the forms that it is given."""

from bs4 import BeautifulSoup


def forms_on(page):
    """The address of each form that posts, in the ticket's part of the page, by the form's id."""
    main = BeautifulSoup(page.text, "html.parser").select_one("#main")
    forms = main.select("form[method=post]")
    return {form.get("id", "hand-over"): form["action"] for form in forms}


def digest_on(page):
    return BeautifulSoup(page.text, "html.parser").select_one("#card [name=digest]")["value"]
