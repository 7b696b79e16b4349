"""Games as classes, with the logs and counts that a designer keeps along the way."""

from dataclasses import dataclass, field

from boonbane import mechanic


@dataclass
class Fighter:
    hp: int
    needs: int
    damage: str
    dealt: int = 0
    log: list[str] = field(default_factory=list)

    def strike(self, throw, other):
        if throw.roll("attack", "d20") < self.needs:
            self.log.append("a miss")
            return
        blow = throw.roll("damage", self.damage)
        other.hp -= blow
        self.dealt += blow
        self.log.append(f"a blow of {blow}")


@mechanic
def capped_duel(throw):
    hero, foe = Fighter(30, 8, "d8+3"), Fighter(35, 11, "2d6")
    for turn in range(1, 41):
        hero.strike(throw, foe)
        if foe.hp <= 0:
            return turn
        foe.strike(throw, hero)
        if hero.hp <= 0:
            return -turn
    return 0


class Battle:
    def __init__(self, throw):
        self.throw, self.round, self.hero, self.foe = throw, 0, 30, 35

    def exchange(self):
        self.round += 1
        if self.throw.roll("attack", "d20") >= 8:
            self.foe -= self.throw.roll("damage", "d8+3")
        if self.foe > 0 and self.throw.roll("attack", "d20") >= 11:
            self.hero -= self.throw.roll("damage", "2d6")

    def fight(self):
        while self.hero > 0 and self.foe > 0:
            self.exchange()
        return self.hero > 0


@mechanic
def battle(throw):
    return Battle(throw).fight()
