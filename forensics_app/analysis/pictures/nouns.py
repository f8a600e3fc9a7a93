"""What the detector looks for unasked. The description model may name anything else."""

from forensics_app.analysis.descriptions.answers import with_articles
from forensics_app.analysis.descriptions.words import content_words

_COUNTABLE = """
person, man, woman, child, baby, angel, skeleton, mermaid, robot, monster, dragon, statue, doll,
face, hand, foot, eye, beard, moustache, wing, tail, horn, skull, halo, mask,
hat, cap, helmet, crown, bonnet, turban, veil, dress, skirt, shirt, jacket, coat, cloak, apron,
collar, scarf, tie, belt, glove, shoe, boot, sandal, necklace, earring, watch, ribbon, handbag,
backpack, suitcase, umbrella, fan, cane, sword, spear, shield, gun, axe, hammer, shovel, broom,
dog, cat, horse, cow, sheep, goat, pig, donkey, deer, rabbit, fox, wolf, bear, lion, tiger,
elephant, giraffe, zebra, monkey, camel, mouse, squirrel, bird, owl, eagle, parrot, duck, swan,
chicken, penguin, fish, shark, whale, dolphin, octopus, crab, lobster, shell, turtle, frog, snake,
lizard, dinosaur, butterfly, bee, spider,
tree, palm tree, pine tree, bush, branch, leaf, flower, rose, sunflower, bouquet, potted plant,
cactus, mushroom, haystack, rock, cliff, mountain, hill, island, wave, pond, waterfall, path,
cloud, sun, moon, star, rainbow, fire,
house, building, church, castle, tower, lighthouse, windmill, barn, tent, bridge, arch, column,
dome, roof, chimney, window, door, balcony, staircase, fence, gate, fountain, street lamp, sign,
traffic light, fire hydrant, flag, cross, bell, ladder,
car, bus, truck, van, tractor, train, bicycle, motorcycle, carriage, cart, wheel, boat, sailboat,
ship, sail, anchor, airplane, helicopter, rocket, hot air balloon, balloon, kite, skateboard,
surfboard, sled, ball, tennis racket, baseball bat, frisbee,
table, desk, chair, armchair, stool, bench, sofa, bed, pillow, blanket, towel, rug, curtain,
tablecloth, cabinet, wardrobe, shelf, mirror, picture frame, lamp, lantern, candle, chandelier,
clock, fireplace, oven, refrigerator, microwave, sink, toilet, bathtub, bin, bucket, basket, box,
barrel, bag, cage, vase, jug, teapot, kettle, pot, pan, bottle, jar, can, cup, mug, wine glass,
bowl, plate, tray, spoon, fork, knife, toothbrush, brush, pipe, key, coin, rope, chain,
book, newspaper, envelope, map, globe, pen, pencil, easel, television, computer screen, laptop,
keyboard, phone, remote control, camera, microphone, loudspeaker, toy, teddy bear,
guitar, violin, piano, harp, drum, trumpet, flute,
apple, pear, orange, lemon, banana, strawberry, peach, pineapple, watermelon, tomato, carrot,
pumpkin, egg, cake, doughnut, cookie, pizza, sandwich, burger, hot dog, ice cream,
logo, emblem, banner, arrow, heart, circle, triangle, spiral, speech bubble
"""
_OTHERS = """
glasses, sunglasses, trousers, shorts, armor, headphones, scissors, skis, grapes, bread, cheese,
broccoli, meat, smoke, lettering
"""
SCENERY = ("a sky", "a sea", "a lake", "a river", "a field", "a forest", "a road", "a wall")
USUAL = (*SCENERY, "a person", "a tree", "a building", "a mountain", "a wave", "lettering")
"""The detector scores these low in a painting or a print, so they are always asked about."""

NOUNS = (
    *(with_articles(f"a {noun.strip()}") for noun in _COUNTABLE.split(",")),
    *(noun.strip() for noun in _OTHERS.split(",")),
    *SCENERY,
)
BODY_PARTS = ("a face", "a hand", "a foot", "an eye", "a wing", "a tail")
PERSON, WATER = "a person", "water"
FAMILIES = {PERSON: ("a man", "a woman", "a child"), WATER: ("a sea", "a lake", "a river")}
"""Either model mistakes one member for another, so each must be preferred to its rivals."""
_FAMILY_WORDS = {
    PERSON: content_words("person man woman child baby boy girl lady gentleman kid guy figure"),
    WATER: content_words("water sea ocean lake pond river stream"),
}


def kind_of(name: str) -> str:
    """Gives "a person" for "a young girl", and a name of no family as it is."""
    noun = content_words(name.rpartition(" ")[2])
    return next((kind for kind, words in _FAMILY_WORDS.items() if noun & words), name)


def head_of(name: str) -> str:
    """Gives "bridge" for "wooden bridges", and "person" for "a young girl"."""
    return kind_of(name).rpartition(" ")[2].removesuffix("s")


def is_scenery(name: str) -> bool:
    return kind_of(name) == WATER or f"a {head_of(name)}" in SCENERY
