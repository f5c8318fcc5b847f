"""The word counts and word lists of spelling repair."""

import re
from collections.abc import Iterator
from importlib.resources import files

from .cues import parse_word_set

MIN_BIGRAM_COUNT = 17_000_000  # keeps about 100,000 bigrams
BIGRAM_SCALE = 35  # the bigrams were counted in a corpus about this many times larger than the words
INFORMAL_WORD_COUNT = 3_000_000
CONTRACTION_COUNT = 60_000_000

# symspellpy gives all contractions one nominal count, and lacks most abbreviations and chat.
CONTRACTIONS = parse_word_set("""
don't doesn't didn't isn't wasn't aren't weren't can't couldn't won't wouldn't shouldn't hasn't haven't hadn't ain't n't
""")
ACRONYMS = parse_word_set("""
usb hdmi cpu gpu ssd hdd lcd gps dvd tv hd os pdf gb mb mp dj cgi faq diy uk usa eu nyc ceo asap nasa nato fbi cia bbc
cnn nba nfl nhs ibm bmw ram pc cd
""")
INFORMAL_WORDS = parse_word_set("""
dont doesnt didnt isnt wasnt arent werent cant couldnt wont wouldnt shouldnt hasnt havent hadnt aint ca wo im ive youre
youve youll theyre theyve thats theres whats hes shes whos heres yall gon na ta gonna wanna gotta kinda sorta dunno
lemme gimme outta imma ima tryna finna cuz coz cos bc tho thru til ok okay oh ah eh uh um hm hmm huh ha haha hahaha
hahahaha hehe heh aw aww ahh ohh ooh ugh meh yay yo ya yep yup nope nah naw oops ouch phew whoa woah woohoo yikes ew eww
duh argh bleh lol lmao lmfao rofl omg omfg wtf wth smh tbh imo imho idk idc ikr btw fyi irl ngl fml ffs ftw af rn jk np
nvm brb bff tbf ty thx pls plz ppl ur u bf gf dm dms rt xd xo xoxo bro bruh sis bae dawg fam homie mom moms momma fav
fave favs pic pics vid vids app apps bday convo congrats def prob probs totes legit sus noob newbie nerdy geeky cringey
cringy dope sucky crappy shitty badass kickass dumbass douchebag bestie hella lowkey highkey selfie selfies emoji emojis
meme memes hashtag tweet tweets tweeted tweeting retweet unfollow vlog blog blogs blogger podcast livestream playlist
wifi bluetooth dvds cds tvs ios sci fi rom com smartphone smartphones touchscreen touchpad trackpad backlit laggy
glitchy webcam webpage login logout offline online email emails texting texted internet website websites iphone ipad
ipod imac macbook itunes android xbox youtube google facebook twitter instagram tiktok whatsapp netflix spotify uber
airbnb paypal ebay mr mrs ms dr jr sr vs etc aka ad ads ex ma pa ed em el en pre neo bio eco mic veggie veggies vegan
foodie barista storyline storylines plotline noir biopic prequel reboot spinoff sitcom phony aluminum jewelry mustache
pajamas cozy skeptic skeptical skepticism installment fulfill fulfillment enroll enrollment skillful willful maneuver
mold moldy plow donut donuts airplane artifact artifacts anemic esthetic pedophile pediatric judgment aging math stfu
mhm yas yass rly srsly tmrw fuckin freakin friggin lovin nothin somethin shoutout snapchat lrb rrb lsb rsb amp quot
""")
AMERICAN_SPELLINGS = (
    (
        r"(arb|ard|arm|behavi|cand|clam|col|demean|endeav|fav|ferv|flav|glam|harb|hon|hum|lab|neighb|od|parl|ranc|rig"
        r"|rum|sav|savi|splend|tum|val|vap|vig)our",
        r"\1or",
    ),
    (r"(calib|cent|fib|lit|lust|meag|met|sab|somb|spect|theat)re(?=s?$)", r"\1er"),
    (r"centred", "centered"),
    (r"(?<=..[ao]l)ys(?=e|ing)", "yz"),
    (r"(?<=...[clmnrt])is(?=e[drs]?$|ing$|ations?$)", "iz"),
    (r"(canc|chann|couns|du|fu|grov|jew|lab|lev|marv|mod|quarr|rav|shov|tunn)ell(?=ed|er|ing|or|ous)", r"\1el"),
    (r"(def|off|pret)ence", r"\1ense"),
)
# The commonest words of languages that are often written in Latin letters or mixed with English.
FOREIGN_WORDS = parse_word_set("""
que el los las del por para con una uno pero como muy mas este esta esto estoy todo todos nada cuando porque bien bueno
buena malo mala hoy ya yo mi tu su se es en de la le lo un al te si ser hay tiene tengo quiero gracias siempre nunca
ahora mejor peor dia vida aqui eso ese mucho amigo gente hacer fue jaja jajaja mis sus nos voy vamos donde tambien
der das und ist nicht ein eine einen ich sie wir mit auf auch sehr aber den dem zu von sich noch nur wie oder sind wird
kein keine mehr schon gut schlecht habe haben wenn dass diese dieser immer leider nach bei aus fur wirklich ganz
les des une est et il je pas qui dans pour sur avec ce cette mais tres plus tout vous nous ils elle sont du au aux ne
suis trop rien etait comme faire fait beaucoup jamais mauvais vraiment bon cest peu toujours aussi moi
excelente producto servicio pelicula calidad precio comida rapido perfecto recomiendo encanta gusta problema entrega
hermoso bonito feliz triste noche semana trabajo tiempo cosas personas verdad estaba estamos puedo hasta desde entonces
historia increible fantastico aburrida demasiado ninguna atencion experiencia llego funciona compra mejores nuevo grande
produit livraison rapide qualite prix parfait merci magnifique decu decevant nul recommande conforme bonne mauvaise
histoire acteurs ennuyeux agreable accueil personne quelque chose depuis encore apres avoir etre cher leur meme chez
produkt qualitat lieferung schnell preis leistung danke empfehlen zufrieden enttauscht langweilig schlechte gute guter
einfach funktioniert gekauft geschichte essen freundlich wieder etwas nichts viel alles kann hatte wurde weil durch
prodotto ottimo ottima servizio consiglio perfetto pessimo buono tutto grazie bellissimo troppo perche anche questa
produto otimo gostei qualidade obrigado recomendo ruim chegou tudo ainda filme atendimento maravilhoso pra tem ela
nao uma muito com os um bom foi isso voce mais meu minha che di non molto questo sono della gli anche piu bello
het een niet van ik zijn voor maar ook heel dit erg och att inte jag det yang dan tidak ini itu saya sangat bir bu cok
hai hain ka ki ke ko se ne mein nahi nhi nahin na bhi aur kya kyu toh ye yeh wo woh ho hi hum tum aap apne apna kar
karo karna kuch koi bahut bohot accha acha achha bura tha thi raha rahe rahi hoga hota gaya diya liye wala wale sab
bhai yaar ji mera meri mere tera teri tere mujhe abhi jab tak phir lekin bilkul bekar baat kaam desh sirf kabhi jaise
oru romba nalla illa illai enna ena intha indha antha padam irukku iruku irukum vera ah da ku dha tha than dhan naan
nan neenga unga enga ellam yaru pola mathiri semma sema thala thalaiva thalaivar anna pannunga panna podunga paatha
vanthu mattum kooda konjam venum sollu eppadi ippo ivlo marana mokka paaru avanga namma enakku rasigan vaazhthukkal
aanu anu alla ithu athu ee ente njan njn nammal ningal enthu entha ennu onnum undo und undu ille ippol pinne pakshe
kollam kidu kidilan adipoli pwoli poli polichu ikka ettan lalettan chetta ivide ithra thanne aayi ayi okke pole venam
varum kandu kanan adi adikk ulla ullavar valare nannayi mosham katta ishtam ellarum koodi aarokke cheyyum poyi
""")


def build_unigram_counts() -> dict[str, int]:
    """Read symspellpy's word counts, and add American spellings, contractions and informal words."""
    counts = dict(_read_counts("frequency_dictionary_en_82_765.txt"))
    spellings = "\n".join(counts)
    for british, american in AMERICAN_SPELLINGS:
        spellings = re.sub(british, american, spellings, flags=re.MULTILINE)
    additions = [
        *zip(spellings.split(), counts.values(), strict=True),
        *((word, INFORMAL_WORD_COUNT) for word in sorted(INFORMAL_WORDS | ACRONYMS)),
        *((word, CONTRACTION_COUNT) for word in sorted(CONTRACTIONS)),
    ]
    for word, count in additions:
        counts[word] = max(count, counts.get(word, 0))
    return counts


def build_word_counts() -> dict[str, int]:
    """Combine the result of `build_unigram_counts` with symspellpy's frequent bigrams, and round the counts."""
    counts = build_unigram_counts()
    for bigram, count in _read_counts("frequency_bigramdictionary_en_243_342.txt"):
        if count >= MIN_BIGRAM_COUNT:
            counts[bigram] = count // BIGRAM_SCALE
    # Two significant digits are sufficient, and compress well in a checkpoint.
    return {key: round(count, 2 - len(str(count))) for key, count in counts.items()}


def _read_counts(name: str) -> Iterator[tuple[str, int]]:
    for line in (files("symspellpy") / name).read_text(encoding="utf-8-sig").splitlines():
        key, _, count = line.rpartition(" ")
        yield key, int(count)
