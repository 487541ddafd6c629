"""Every word of the narration. A key is an event, or `event/shade` where it has several wordings."""

from kibitz_engines.roguelike.tables import Subject

# One for each third of stages 1 to 9.
TITLES: dict[Subject, tuple[str, str, str]] = {
    "philosophy": ("Is This a Workbook?", "Being and Homework", "A Critique of Pure Revision"),
    "maths": ("Fun With Fractions", "Two Trains Leave a Station", "Left as an Exercise"),
    "english": ("Irregular Verbs I Have Knowed", "Though, Through, Tough", "Why the Curtains Were Blue"),
    "korean": ("Mind the Spacing", "Seven Levels of Politeness", "What the Poet Really Meant"),
    "pe": ("Dodgeball: The Theory", "Advanced Standing in Line", "The Written Marathon"),
}

LINES: dict[str, tuple[str, ...]] = {
    "start": ("Ten workbooks, {term_days:day}, one pencil. You have a good feeling about this, as you did last term.",),
    "book": (
        "Stage {stage}. “{title}” lands on the desk: {pages:page}, due in {days:day}. The desk creaks.",
        "Stage {stage}. At the bottom of your bag lurks “{title}”: {pages:page}, due in {days:day}.",
        "Stage {stage}. “{title}”: {pages:page}, due in {days:day}. The teacher calls it light reading.",
    ),
    "attack": (
        "You solve {pages:page}, some of it legibly.",
        "You get through {pages:page} and check the clock only twice.",
        "You finish {pages:page}. The handwriting starts out well.",
        "You dispatch {pages:page}, showing just enough working to avoid suspicion.",
        "You clear {pages:page} in the time that you had set aside for staring at the wall.",
    ),
    "attack/reviewed": (
        "It is all in your notes! You tear through {pages:page}.",
        "So this is what being prepared feels like: {pages:page} in one sitting.",
    ),
    "deflected": (
        "You read the same sentence forty times. No pages solved.",
        "You work all evening, brilliantly, on the wrong chapter.",
    ),
    "guard": (
        "You build a fort of ring binders and wait.",
        "You put on headphones. Nothing is playing, but the book does not know that.",
    ),
    "review": (
        "You review your notes and find that some are not doodles. Your next attack will hit hard.",
        "You colour-code everything. Against all odds it helps: your next attack will hit hard.",
    ),
    "review/again": ("You review your review. It is exactly as good as it was.",),
    "sleep": (
        "You rest your eyes for a moment, and it is tomorrow. You regain {healed} willpower.",
        "You sleep on the book, hoping for osmosis. You regain {healed} willpower and a crease in one cheek.",
    ),
    "sleep/rested": ("You were not even tired. It is simply what you are best at.",),
    "flee": (
        "The dog eats it, after some persuasion. Your self-respect now holds {max_hp} willpower.",
        "You leave it on the bus, on the third attempt. Your self-respect now holds {max_hp} willpower.",
    ),
    "hurt/attack": (
        "Question 4 has parts (a) to (q). You lose {damage} willpower.",
        "“Explain your reasoning.” You had none. You lose {damage} willpower.",
        "The sheet turns out to be double-sided. You lose {damage} willpower.",
        "You hear your friends outside, having a childhood. You lose {damage} willpower.",
        "The answers at the back cover only the odd numbers. You lose {damage} willpower.",
    ),
    "hurt/philosophy": ("The book asks why you are doing any of this. You lose {damage} willpower.",),
    "hurt/korean": ("All five choices are right, and you must pick the most right. You lose {damage} willpower.",),
    "hurt/maths": ("Red ink everywhere. You lose {damage} willpower.",),
    "blocked": (
        "A blow worth {damage} willpower bounces off your total lack of interest.",
        "The book comes for {damage} willpower. You are not at your desk.",
    ),
    "forget": (
        "You forget {pages:page} to make room for an advertising jingle.",
        "You reread yesterday's work and do not recognise {pages:page} of it.",
    ),
    "forget/nothing": ("The book tries to make you forget, but you have learned nothing. A flawless defence.",),
    "shield": (
        "The book hides behind a wall of small print.",
        "Two pages are stuck together with what you hope is jam.",
    ),
    "fluency": ("You know this passage from a song! You solve {pages:page} without meaning to.",),
    "exercise": ("You run laps to avoid the reading. Your willpower can now reach {max_hp}, up by {gained}.",),
    "question": ("The book clears its throat. “No calculators. What is {question}?”",),
    "right_answer": ("{answer} is right! You try not to look surprised, and regain {healed} willpower.",),
    "wrong_answer": ("You say {value}, with confidence. It was {answer}.",),
    "cram": ("The due date creeps closer, and panic adds {damage} focus.",),
    "cram_over": ("Everything that you crammed evaporates, and {damage} focus goes with it.",),
    "due_soon": ("It is due in {days_left:day}. The book has started to tick.",),
    "cleared": (
        "Stage {stage} is done! You shut the book loudly enough for the whole house to hear.",
        "Stage {stage} is done! You even remember to put your name on it.",
    ),
    "level_up": ("Something went in: you gain {levels:level} of understanding, and regain {healed} willpower.",),
    "rest": ("You lie on the floor for a whole weekend. You regain {healed} willpower, and can hold {gained} more.",),
    "enhanced": ("For {cost:level} and a lot of sticky tape: the {name}! It gains {damage} focus and {heal} sleep.",),
    "enhance_failed": ("You spend {cost:level} taking the {name} apart. It goes back together just the same.",),
    "offer": ("You trade {cost:level} for a rummage in lost property, and find the {name}, grade {grade}.",),
    "take": ("You take the {name}. The {dropped} rolls behind the radiator, to be with the others.",),
    "keep": ("You keep the {name}. It has your tooth marks.",),
    "weapon_grew/understanding": ("The {name} has been paying attention too. It gains {damage} focus.",),
    "weapon_grew/willpower": ("The {name} feeds on your stubbornness, and gains {damage} focus.",),
    "weapon_grew/ignorance": ("The {name} admires how little you learned, and gains {damage} focus.",),
    "end/won": ("Pens down. You finished it all in {days:day}! Your prize is the holiday reading list.",),
    "end/hp": ("Your willpower is gone. At stage {stage}, you decide that the sock drawer needs sorting.",),
    "end/due_date": ("The due date arrives at stage {stage}. Your excuse is a masterpiece, but it is not graded.",),
    "end/term": ("The last bell rings with you at stage {stage}. See you at summer school.",),
}
