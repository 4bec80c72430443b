"""English words that are not nouns, main verbs, adjectives or adverbs.

The paper drops them all. The product's scorer keeps many, since "before" can be the point of an answer.
"""

_WORDS = """
a an the this that these those each every either neither some any no all both another such
i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself
it its itself they them their theirs themselves who whom whose which what whatever whichever whoever there
about above across after against along among around as at before behind below beneath beside between beyond
by despite down during except for from in inside into like near of off on onto out outside over per since than
through throughout to toward towards under unless until up upon via with within without
and but or nor so yet if because although though while whereas whether when where why how
am is are was were be been being do does did have has had having
can cannot could may might must shall should will would
i'm i've i'd i'll we're we've we'll you're you've you'll they're they've they'll it'll
isn't aren't wasn't weren't don't doesn't didn't haven't hasn't hadn't can't couldn't shouldn't won't wouldn't
"""
ENGLISH_CLOSED_CLASS = frozenset(_WORDS.split())
