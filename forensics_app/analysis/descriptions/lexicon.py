"""The English words that `phrases` needs to know. Any other word may be part of a noun phrase."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words("a an the some several many multiple various few numerous his her their its")
PREPOSITIONS = _words(
    """of on in at with over under above below beneath behind beside near by along across
    against among around between through inside outside into onto from to toward towards atop
    amidst amid within down up for during after before about"""
)
SUBJECTS = _words("which who that it they he she we")
# No phrase runs across these.
BREAKS = _words(
    """is are was were be been being has have had having do does did can could may might will
    would should must seems seem appears appear appearing looks which who whom whose that this
    these those where when while as because but though although so if or nor not no without like
    such than then there here it they he she we i you them him us me one ones each other others
    another both all any also too very mainly mostly primarily possibly likely probably perhaps
    specifically particularly just only even still now how what why something someone somewhere
    etc including includes include featuring features featured depicting depicts depicted
    showing shows shown showcasing showcases containing contains consisting consists composed
    representing represents suggesting suggests indicating indicates resembling resembles
    creating creates giving capturing captures portraying portrays illustrating characterized
    dominated titled situated located positioned placed visible seen present see"""
)
# They make a phrase longer, and no more telling.
FILLER = _words(
    """serene picturesque lively beautiful whimsical prominent vibrant charming peaceful
    tranquil stunning detailed intricate distinct distinctive unique simple lovely scenic vivid
    striking elegant notable main central different various typical classic famous iconic
    idyllic cozy delicate majestic dramatic dynamic natural rich artistic stylized visual
    overall specific certain same similar particular following"""
)
# A phrase about one of these says nothing of a work. They are spelt as `stem` leaves them.
EMPTY_NOUNS = _words(
    """image picture scene view depiction representation setting composition background
    foreground backdrop element object thing item detail part portion piece section area subject
    feature variety range series set collection number lot kind type form shape color colour
    tone shade hue mix combination atmosphere environment mood sense frame focus moment close-up
    side center centre middle top bottom left right corner edge distance front text story
    passage narrative account description excerpt event situation topic theme way time work art
    artwork style place total half design aesthetic impression beauty artist viewer paper ground
    surface structure pattern texture appearance effect touch contrast depth perspective
    presence character location day clothe attire clothing outdoor indoor afternoon
    decoration setup position"""
)
PLACES = _words(
    "background foreground center centre middle distance top bottom left right corner beginning end"
)
STYLE = _words(
    """painting painted print woodblock woodcut ukiyo-e drawing sketch illustration watercolor
    watercolour etching engraving lithograph photograph photo cartoon animated vector digital
    artwork canvas brushstroke brushwork stroke impressionist impressionistic impressionism
    post-impressionist post-impressionism expressionist realistic realist realism baroque
    renaissance abstract style palette poem poetry prose novel essay article report fiction
    dialogue screenplay script lyric advertisement tale fable monochrome graphic japanese
    chinese asian european western dutch french italian portrait landscape seascape"""
)
# True of nearly every work in a dispute, so they count only with a word that narrows them.
BARE_STYLE = _words("painting painted artwork art image picture style text piece work traditional")
UNCOUNTED = _words(
    """water grass snow sand foliage vegetation greenery clothing attire furniture fog mist
    smoke hair ice rain sunlight moonlight food fruit bread wheat land writing lettering
    calligraphy music armor jewelry grief love death war hope courage friendship brushwork prose
    poetry fiction dialogue impressionism post-impressionism realism seafood bark night dusk
    dawn sunset"""
)
PLURALS = _words("people men women children feet teeth geese sheep fish cattle mice deer oxen")
NOUNS_IN_ING = _words(
    """painting building drawing ceiling clothing evening morning railing setting lighting
    writing lettering wedding king ring wing spring string thing swing awning opening clearing
    gathering engraving etching dwelling landing meeting earring sapling bunting carving ending
    beginning"""
)
NUMBERS = _words("two three four five six seven eight nine ten eleven twelve thirteen twenty")
# Those that a model likes to join with "and" or a comma, or to leave at the end of a clause.
ADJECTIVES = _words(
    """red green blue yellow white black brown grey gray pink purple golden beige dark light
    bright pale large small big little tall short long wide narrow thick thin old young calm
    clear cloudy warm cool soft bold lush dense muted round flat rough smooth rocky grassy sandy
    wooden open empty full traditional ancient modern rustic quiet loose vast deep"""
)
# A description that named two of one family would say the same thing twice.
FAMILIES = (
    _words("water river sea ocean lake pond stream"),
    _words("boat ship sailboat vessel"),
    _words("house building cottage"),
    _words("flower blossom bloom petal"),
    _words("plant vegetation foliage greenery"),
    _words("mountain hill"),
    _words("beach sand sandy shore coast"),
    _words("cloud cloudy"),
    _words("grass grassy"),
    _words("rock rocky stone"),
    _words("person people figure individual group man"),
    _words("person people figure individual group woman lady girl"),
)
