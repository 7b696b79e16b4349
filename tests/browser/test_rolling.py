import re

from playwright.sync_api import expect

from tests.support.browsing import button, card, dialog, fill, press, roll, submit


def test_a_form_sends_only_what_differs_from_the_defaults(crowd):
    (gm,) = crowd.table()
    press(gm, "Raise Ability")
    fill(gm.locator("#composer"), white=12, dice=6)
    expect(gm.get_by_label("White", exact=True)).to_be_disabled()
    with gm.expect_request("**/rolls") as sent:
        press(gm, "Roll")
    assert sent.value.post_data_json["question"] == "black-white ability=1 dice=6"
    gm.reload()
    expect(gm.get_by_label("Ability", exact=True)).to_have_value("1")


def test_a_loaded_mechanic_gets_a_form_a_chance_and_a_carried_field(crowd):
    (gm,) = crowd.table()
    form = gm.locator("#composer")
    fill(form, system="Vault <b>", height=5)
    expect(form.locator(".chance")).to_have_text("33.33% success")
    expect(form.get_by_label("Stamina")).to_have_count(0)
    roll(gm)
    expect(form).to_contain_text("Stamina: 2")
    press(gm, "Rules")
    expect(dialog(gm)).to_contain_text("Clear the wall on a d6.")


def test_tapped_dice_can_be_saved_and_rolled_again(crowd):
    gm, ana = crowd.table("Ana")
    fill(ana.locator("#composer"), system="")
    for key in ("Add a d6", "+1", "Add a d6", "Add a d8", "+1"):
        press(ana, key)
    expect(ana.get_by_label("Dice", exact=True)).to_have_value("2d6+1d8+2")
    first = roll(ana)
    press(card(ana, first), "Roll again")
    press(card(ana, first), "Save")
    fill(dialog(ana), name="Axe")
    submit(ana, "Save")
    ana.reload()
    press(ana, "Roll Axe")
    expect(gm.locator("#feed .asked")).to_have_text(["2d6+1d8+2"] * 3)
    press(ana, "Edit saved rolls")
    press(ana, "Delete Axe")
    expect(ana.locator(".saved button")).to_have_count(0)


def test_every_control_that_rolls_says_who_will_see_it_and_keeps_its_word(crowd):
    gm, ana = crowd.table("Ana")
    form = gm.locator("#composer")
    opened = roll(gm, "", dice="d20")
    fill(form, who_sees_it="Only me", what_for="Is she lying?")
    press(gm, "Save this roll")
    fill(dialog(gm), name="Insight")
    submit(gm, "Save")
    gm.reload()
    expect(button(gm, "Roll in secret")).to_be_visible()
    press(card(gm, opened), "Roll again in secret")
    expect(ana.locator(".veiled")).to_have_count(1)

    fill(form, who_sees_it="Everyone")
    press(gm, "Roll Insight in secret")
    insight = gm.locator("#feed .roll").filter(has_text="Is she lying?")
    press(insight, "Roll again in secret")
    expect(ana.locator(".veiled")).to_have_text(["Rolled in secret."] * 3)
    expect(ana.locator("body")).not_to_contain_text("lying")
    press(insight.first, "Reveal")
    expect(ana.locator("#feed .die")).to_have_count(2)


def test_a_roll_that_cannot_be_secret_says_so_to_one_who_has_chosen_secrecy(crowd):
    gm, ana = crowd.table("Ana")
    press(gm, "Offer a task")
    submit(gm, "Offer")
    press(gm, "Start a melee")
    submit(gm, "Start")
    fill(ana.locator("#composer"), who_sees_it="private")
    expect(ana.locator("#scene .primary")).to_have_text(
        ["Commit in the open", "Roll an exchange in the open"]
    )


def test_showing_secret_dice_is_said_on_the_button_and_lasts_one_roll(crowd):
    gm, ana = crowd.table("Ana")
    fill(gm.locator("#composer"), system="red-blue", who_sees_it="All, secret dice too")
    expect(button(gm, "Roll, secret dice too")).to_be_visible()
    expect(card(ana, roll(gm)).locator(".verdict")).to_be_visible()
    expect(card(ana, roll(gm))).to_contain_text("secret until the GM reveals it")


def test_a_secret_six_says_that_it_waits_for_the_reveal(crowd):
    _, ana = crowd.table("Ana")
    six = card(ana, roll(ana, "advantage", positive=1, who_sees_it="private", real_dice="5 6"))
    expect(six.locator(".veiled")).to_contain_text("waits for the reveal")
    expect(six).not_to_contain_text("Waiting for")
    press(six, "Reveal")
    expect(button(six, "Narrate")).to_be_visible()


def test_a_saved_roll_takes_the_label_and_the_rules_that_the_form_has(crowd):
    (gm,) = crowd.table()
    form = gm.locator("#composer")
    fill(form, what_for="Climb")
    press(gm, "Save this roll")
    fill(dialog(gm), name="Athletics")
    submit(gm, "Save")
    # A 10 would wait for its narration, and so stay above the next roll.
    fill(form, what_for="", real_dice="4 4")
    press(gm, "Roll Athletics")
    expect(gm.locator("#feed .told")).to_have_text(["Climb"])
    expect(gm.locator("[aria-busy]")).to_have_count(0)
    fill(form, what_for="Swim", real_dice="5 5")
    gm.get_by_label("Play with plot points").check()
    press(gm, "Roll Athletics")
    expect(gm.locator("#feed .told")).to_have_text(["Swim", "Climb"])
    expect(form).to_contain_text("Plot points: 0")


def test_a_key_changes_the_dice_and_not_their_target_or_label(crowd):
    (gm,) = crowd.table()
    form = gm.locator("#composer")
    for before, key, after in [
        ("1d20 # attack", "Add a d4", "1d20+1d4 # attack"),
        ("1d20+5>=15", "+1", "1d20+6>=15"),
        ("15 <= 1d20 #a+1", "−1", "15 <= 1d20-1 #a+1"),
        ("4d6ro<=2", "+1", "4d6ro<=2+1"),
        ("6d10>=7", "Add a d10", "7d10>=7"),
        ("6d10>=7", "+1", "6d10cs>=7+1"),
        ("d6[#1]+@x x=2", "+1", "d6[#1]+@x+1 x=2"),
    ]:
        fill(form, system="", dice=before)
        press(form, key)
        expect(form.get_by_label("Dice", exact=True)).to_have_value(after)
    test = card(gm, roll(gm, dice="1d20+5>=15", what_for="Stab", real_dice="12"))
    expect(test.locator(".verdict.good")).to_have_text("Success: 17 against 15")
    expect(test.get_by_text("Stab")).to_have_count(1)
    expect(test).not_to_contain_text("else 0")


def test_real_dice_are_sent_as_they_are_marked(crowd):
    (gm,) = crowd.table()
    rolled = roll(gm, "", dice="d10+d100+2dF", real_dice="0 70+3 + +")
    expect(card(gm, rolled).locator(".verdict")).to_have_text("85")


def test_a_mistake_is_explained_in_the_form_and_loses_nothing(crowd):
    crowd.expected.append("status of 400")
    (gm,) = crowd.table()
    form = gm.locator("#composer")
    fill(form, system="", dice="4d6r1")
    expect(form.get_by_role("alert")).to_contain_text("4d6ro1")
    fill(form, dice="d6", real_dice="7")
    expect(form.get_by_role("alert")).to_have_count(0)
    press(form, "Use real dice")
    expect(form.get_by_role("alert")).to_contain_text("7")
    expect(form.get_by_label("Real dice")).to_have_value("7")


def test_a_roll_and_its_choice_can_be_made_by_keyboard_and_are_announced(crowd):
    gm, ana = crowd.table("Ana")
    fill(ana.locator("#composer"), system="positive-negative", real_dice="12 4")
    ana.get_by_label("Positive", exact=True).focus()
    ana.keyboard.press("ArrowUp")
    ana.keyboard.press("Enter")
    expect(ana).to_have_title(re.compile("Your turn"))
    button(ana, re.compile("^−4")).press("Enter")
    expect(gm.get_by_role("log")).to_contain_text("Success")
    expect(ana.get_by_role("article", name="Roll by Ana")).to_be_focused()


def test_a_long_log_is_read_a_page_at_a_time(crowd):
    (gm,) = crowd.table()
    gm.evaluate(
        """async () => {
          const { act } = await import("/static/table/session.js");
          for (let n = 1; n <= 45; n++) await act("/rolls", { question: `d6 # ${n}` });
        }"""
    )
    gm.reload()
    press(gm, "Show earlier")
    expect(gm.locator("#feed .told")).to_have_text([str(n) for n in range(45, 0, -1)])
    expect(button(gm, "Show earlier")).to_have_count(0)


def test_a_new_roll_leaves_the_history_that_is_being_read(crowd):
    gm, ana = crowd.table("Ana")
    add_notes = """async ([table, count]) => {
      const headers = { "Content-Type": "application/json" };
      const note = { method: "POST", headers, body: '{"text": "A note"}' };
      for (let n = 0; n < count; n++) await fetch(`/api/tables/${table}/notes`, note);
    }"""
    address = gm.url
    for page in (gm, ana):
        page.goto("/")
    for page in (gm, ana):
        page.evaluate(add_notes, [address.rpartition("/")[2], 155])
    for page in (gm, ana):
        page.goto(address)
        expect(page.locator("#connection")).to_have_text("Live")
    while button(ana, "Show earlier").is_visible():
        press(ana, "Show earlier")
        expect(ana.locator("#earlier[aria-busy]")).to_have_count(0)
    first = ana.get_by_text("GM opens the table.")
    first.scroll_into_view_if_needed()
    expect(card(ana, roll(gm))).to_be_attached()
    expect(first).to_be_in_viewport()
    ana.evaluate("scrollTo(0, 0)")
    roll(gm)
    expect(ana.locator("#feed > li")).to_have_count(300)


def test_a_seat_remembers_its_dialect_and_a_saved_formula_outlasts_it(crowd):
    _, ana = crowd.table("Ana")
    form = ana.locator("#composer")
    with ana.expect_response("**/settings"):
        fill(form, system="", written_for="Roll20")
    ana.evaluate("localStorage.clear()")
    ana.reload()
    fill(form, system="", dice="/r 1d20cs20+5")
    expect(form.locator(".chance")).to_contain_text("15.5 on average")
    expect(button(form, "Add a d6")).to_have_count(0)
    attack = card(ana, roll(ana, what_for="Stab", real_dice="13"))
    expect(attack.locator(".verdict, .told")).to_have_text(["Stab", "18"])
    press(form, "Save this roll")
    fill(dialog(ana), name="Sword")
    submit(ana, "Save")
    fill(form, dice="d6", written_for="boonbane", real_dice="2")
    press(form, "Roll Sword")
    expect(ana.locator("#feed .verdict")).to_have_text(["7", "18"])
