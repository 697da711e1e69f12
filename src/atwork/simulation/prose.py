"""Invented sentences, varied enough that a cache of chunk pairs gains nothing from them."""

import random
import re
from dataclasses import dataclass

# Each frame is one claim in two wordings: the model's, and a person's paraphrase.
FRAMES = (
    (
        "For {topic}, {source} {shows} a move from {amount} to {amount2}, {mostly} because of {driver} in {place}.",
        "{Driver} in {place} took {topic} from {amount} to {amount2}, going by {source}.",
    ),
    (
        "A {careful} estimate of {topic} is {rate}, which {assumes} that {driver} will {persist} {horizon}.",
        "If {driver} should {persist} {horizon}, then {rate} is a {careful} figure for {topic}.",
    ),
    (
        "You should {check} {topic} against {source}, since {risk} could {shift} it by as much as {amount}.",
        "Because {risk} might {shift} {topic} by up to {amount}, it pays to {check} it using {source}.",
    ),
    (
        "Compared with {peer}, {topic} looks {verdict} at {rate} once {driver} and {risk} are taken into account.",
        "Allowing for {driver} and for {risk}, the {rate} seen in {topic} is {verdict} next to {peer}.",
    ),
    (
        "{Party} will {question} {topic} unless the {amount} tied to {asset} in {place} is {treated} {horizon}.",
        "Unless {amount} for {asset} in {place} gets {treated} {horizon}, {topic} is something {party} may {question}.",
    ),
    (
        "The main threat to {topic} is {risk}, and {source} {shows} an exposure near {amount} across {asset}.",
        "Around {amount} of {asset} is exposed to {risk} in {source}, making it the chief danger for {topic}.",
    ),
    (
        "In {place}, {peer} reported {rate} for {topic} after {driver}, a level that {party} would call {verdict}.",
        "Following {driver}, {topic} at {peer} came to {rate} in {place}, which seems {verdict} to {party}.",
    ),
)
OWN_FRAMES = (
    "My own view on {topic} rests on {fieldwork}, and I would {act} before {event}.",
    "After {fieldwork} I chose to {act}, so {topic} gets little weight until {event}.",
    "We left {topic} open pending {event}; {fieldwork} persuaded us to {act}.",
)
PROMPTS = (
    "Can you help me with {topic}? I am working from {source}.",
    "How should I think about {topic} for a firm in {place}?",
    "Give me figures for {topic}, and say what {party} would ask.",
    "Now {topic}, please. Keep {risk} in mind.",
)
SLOTS = {
    "source": "the annual report|the broker note|the lender presentation|the management accounts|the tax return|the trade survey|the data room|the board pack|the rating review|the latest prospectus|the quarterly update|the customs register",
    "shows": "shows|records|suggests|indicates|reveals|implies",
    "mostly": "mostly|largely|chiefly|partly|above all",
    "driver": "stronger export orders|cheaper scrap metal|a new furnace line|higher wages|longer supply contracts|falling freight charges|aerospace demand|automated inspection|a weaker currency|bulk purchasing|plant closures|medical implant sales|defence spending|recycling income|premium alloys|shorter lead times",
    "place": "Ohio|Bavaria|Ontario|Osaka|Queensland|Lombardy|Gujarat|Texas|Silesia|Wales|Chile|Norway|Quebec|Taiwan|Morocco|Catalonia",
    "careful": "cautious|reasonable|central|defensible|generous|rough|prudent",
    "assumes": "assumes|supposes|presumes",
    "persist": "continue|fade|accelerate|level off|reverse|hold steady",
    "horizon": "through the next cycle|over the plan period|until refinancing|for a decade|after the merger|within three winters|beyond the forecast|during the transition",
    "check": "verify|reconcile|benchmark|stress|recompute|trace",
    "risk": "a tariff dispute|customer bankruptcy|an energy shortage|a patent lawsuit|rising interest rates|a labour strike|ore scarcity|a product recall|stricter emissions law|a cyber incident|flood damage|an accounting restatement|key staff leaving|price dumping",
    "shift": "lower|raise|distort|erode|inflate|swing",
    "peer": "larger smelters|listed rivals|family foundries|Asian mills|specialty forgers|regional distributors|diversified miners|recent entrants|contract machinists|state producers",
    "verdict": "stretched|modest|healthy|fragile|ordinary|optimistic|conservative|volatile",
    "party": "the buyer|the auditors|minority holders|the lending banks|the regulator|pension trustees|the board|bond investors|an insurer|the founders",
    "question": "challenge|discount|revisit|dispute|scrutinise|reject",
    "asset": "warehouse stock|rolling equipment|mineral rights|unbilled work|licensed software|leased vehicles|spare parts|goodwill|port facilities|tooling|land holdings|customer deposits",
    "treated": "written down|capitalised|hedged|insured|disclosed|amortised|ring-fenced",
    "fieldwork": "a morning spent touring the site|phone calls with two former employees|my years in audit|a spreadsheet built by hand|reading old newspaper clippings|lunch with a veteran salesman|a textbook chapter|notes from an earlier engagement|arguing with a colleague",
    "act": "wait and gather more evidence|keep things deliberately simple|round everything downward|ask for a second opinion|flag it in a footnote|follow our house convention|trust common sense|start again from scratch",
    "event": "the partners meet|Friday's deadline|the client replies|counsel signs off|our next workshop|the holidays end|negotiations open|someone checks my arithmetic",
}  # fmt: skip
CHOICES = {slot: options.split("|") for slot, options in SLOTS.items()}


@dataclass(frozen=True)
class Claim:
    text: str
    paraphrase: str


def _fill(frames: tuple[str, ...], topic: str, rng: random.Random) -> list[str]:
    values = {"topic": topic.lower(), "rate": f"{rng.uniform(1, 40):.1f}%"}
    for slot in ("amount", "amount2"):
        values[slot] = rng.choice(
            [f"${rng.randint(1100, 99_999):,}", f"${rng.uniform(1, 900):.2f} million"]
        )
    for slot in re.findall(r"{(\w+)}", frames[0].lower()):
        if slot not in values:
            values[slot] = rng.choice(CHOICES[slot])
    values |= {slot.capitalize(): value[0].upper() + value[1:] for slot, value in values.items()}
    return [frame.format_map(values) for frame in frames]


def claim(topic: str, rng: random.Random) -> Claim:
    return Claim(*_fill(rng.choice(FRAMES), topic, rng))


def own_sentence(topic: str, rng: random.Random) -> str:
    return _fill((rng.choice(OWN_FRAMES),), topic, rng)[0]


def prompt(topic: str, rng: random.Random) -> str:
    return _fill((rng.choice(PROMPTS),), topic, rng)[0]
