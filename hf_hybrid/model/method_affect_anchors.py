"""Model-labelled valence, arousal and dominance of English words, on the usual scales of 1 to 9.

Valence runs from unpleasant to pleasant, arousal from calm to excited, dominance from controlled to in control.
"""

# Each line is three digits (valence, arousal, dominance), then the words that have those ratings.
_RATINGS = """
988 achievement champion succeed triumph triumphant victorious victory winner
987 ecstasy ecstatic elated euphoric excitement exhilarating exuberant joyful jubilant love overjoyed rapturous rejoice
987 thrilled
978 accomplish accomplishment empowered excellence freedom inspire magnificent success successful
977 alive amazing awesome best brilliant delight delighted enjoyment fabulous fantastic glee gleeful glorious happiness
977 happy joy joyous laugh laughter marvelous pleasure splendid terrific wonderful
976 adore beautiful beloved bliss gorgeous loved loving miracle paradise
967 cheerful excellent friend friendship generous healthy kindness smile
888 ambition brave championship courageous daring empower empowerment energetic fearless gutsy hero heroic liberation
888 unstoppable valiant win
887 adventure adventurous celebrate electrifying enthusiasm enthusiastic excite excited exciting exhilaration
887 extraordinary incredible invigorating lively passion passionate sensational sexy spectacular thrilling vitality
887 zest
886 alluring aroused astounding attraction captivating climax desire erotic fireworks flirtatious intercourse
886 irresistible jackpot kiss lover orgasm ravishing riveting romance seductive sensual thrill
878 achieve brilliance confidence confident courage determination determined excel flourish genius independent
878 ingenious motivate motivated motivation prevail prosperity proud resourceful strength strengthen strong talented
877 amusement applause attractive award breakthrough celebration charismatic congratulations creative creativity dance
877 discover discovery eager entertain entertaining exceptional explore fiesta fun funny giggle glory graduation great
877 hilarious humorous imagination impress impressive inspiration inspirational inspiring intelligent jolly legendary
877 masterpiece merry opportunity optimism optimistic outstanding party perfect playful prize promotion radiant
877 remarkable reward spirited stellar superb uplifting vibrant wealthy witty youthful
876 affection amusing anniversary beauty birthday charming christmas dazzling delicious desirable enchanted enchanting
876 entertainment exquisite fascinate fascinating fascination festival gift girlfriend goddess handsome holiday
876 honeymoon intimate luck luscious luxurious luxury magical marvel mesmerizing music romantic scrumptious stunning
876 sunshine treasure vacation wedding wonder
868 accomplished capable clever competent expert free integrity intellect knowledge leadership liberty proficient
868 resilient skill skilled wisdom
867 admirable admiration admire appreciate beneficial benefit charity commendable compassionate compliment create
867 dignity encourage encouragement enjoy enjoyable enlightened favourite flawless friendly fulfill generosity glad
867 heartfelt helpful honest honor honour hopeful humor ideal improve improvement insightful loyal loyalty motivational
867 noble nurture pleased positive praise praiseworthy progress prosper prosperous respect respectful satisfaction
867 smart support talent thrive trust truth uplift virtuous wealth worthwhile
866 adorable affectionate angel beach blessed bloom caring cherish chocolate compassion cuddle cuddly cute cutie
866 darling delightful devotion divine dream elegance elegant embrace family fortunate fortune gracious grateful grin
866 heartwarming heaven hope hug lovable lovely lucky marriage memorable mother precious puppy radiance rainbow
866 refreshing snuggle special sublime summer sunrise sweetheart sweetie treat yummy
857 acceptance assurance authenticity care clarity considerate dependable fair faithful favorable forgive freely
857 genuine good health help honesty reliable safe safety satisfied secure sincere thoughtful true trustworthy unity
857 wholesome wise
856 amiable bless blessing blossom bouquet butterfly cake cheery childhood courteous cupcake daffodil daydream dear
856 dessert dolphin faith fond forgiven goodness grace graceful gratitude harmony heal home kind kitten likable nature
856 nice picturesque pleasant please pretty scenic seaside spring sunflower sunny sunset sweet sympathetic thank
856 thankful warmth waterfall weekend welcome
847 comfortable content contented relief
846 bath comfort comfy couch cozy ease evergreen floral flower garden gentle massage meadow mellow orchid pasture
846 picnic relieved snug soothe tender warm
837 calm meditation peace relax relaxation relaxed yoga
836 peaceful restful restfulness serene serenity soothing tranquil tranquility
788 bold conquer dynamic mighty power powerful vigorous
787 conquest daredevil energize superman zealous
786 adrenaline erotica fiery flirt kinky lust naked rollercoaster sensation sex sexual surprise tantalizing tease
785 amazed astonished breathtaking surprised
778 ambitious assertive athletic competitive decisive elite entrepreneur invincible leader master pioneer strive
778 superior supreme ultimate
777 acrobat active agile athlete boost challenge compete explorer feat feisty fitness gymnast initiative innovation
777 innovative invent keen medal millionaire money muscular nimble olympic outgoing perform prestige prestigious pride
777 profit promote quick rich sprint trophy visionary
776 amuse attract carnival cash celebrity champagne cheer circus cocktail comedian concert curious date dazzle diamond
776 disco epic exotic fame fantasy festive flair flamboyant flying gala game glamorous glamour glitter gold gripping
776 intrigued intriguing joke journey lottery magic parade play prank premiere quirky rocket safari sing skydiving
776 spacecraft sparkle spontaneous superhero superstar surfing tango tickle travel tremendous vivid voyage
768 ability efficient independence influence mastery willpower
767 accurate alert approval articulate awake build career complete credible defend diligent earn educate education
767 effective efficiency endurance establish focus gain goal graduate growth idea insight intellectual justice lead
767 learn mentor merit persevere proactive protect provide recommend resolve responsive robust satisfy scholar skillful
767 solution solve sophisticated sturdy survive survivor teach unique versatile virtue volunteer
766 abundant animal art artist artistic balloon barbecue bride bright caramel charm cheesecake classy colorful comedy
766 cosmic cruise crystal dog doughnut eagle engage enhance father feast flavor fresh glow golden guitar hobby
766 interesting invitation island jazz jewel juicy life lush majestic mansion mermaid mountain movie musical musician
766 novel ocean original palace pancake partner partnership pastry pearl pineapple pizza planet poet poetry popular
766 prince princess promise raspberry relationship rescue ribbon royal sapphire shine silver singer song star sun swim
766 symphony toy tropical unicorn violin waffle watermelon wildlife wine youth
765 baby child destiny galaxy mystical newborn pregnancy universe wish
757 able accept affordable agree agreement approved choice convenient decent ensure ethical logical mature neat
757 organized practical prepared proper punctual qualified ready reasonable respectable responsible safeguard sensible
757 spacious steady sure tactful useful valuable value worthy
756 apple aunt ballet banana berry bicycle bird biscuit book bread breakfast brother candy cat cherry cinema cinnamon
756 clean coconut coffee community companion cookie cool courtesy cousin culinary daughter dinner forest fruit
756 gentleman grandfather grape greet guest harvest hedgehog heritage honey horse humanity husband juice koala lemonade
756 lunch mango melody melon mercy moonlight muffin natural neighborly nurse orchestra otter painting panda parent
756 parrot peach pear perfume photograph piano pie plum poetic polite pony restaurant river rose sandwich seashell
756 share sister sky snowflake son squirrel starlight strawberry sunbeam swan tasty theater timeless toast turquoise
756 uncle vanilla village wife
755 fairy heavenly innocent lamb moon penguin rabbit snow
747 balanced easy simple stable tidy
746 bakery birch blanket bluebell bookshelf botanical breeze brook buttercup candle cardigan cedar cottage countryside
746 cream cushion daisy dawn feathery fern fireplace fluffy flute grandmother harbor harp herb innocence lake lantern
746 lavender lawn leaf library maple mitten oak orchard park patient patio petal quilt reading silk slipper smooth soup
746 stream tea teapot terrace tree tulip velvet water willow woodland
745 dove feather humble mild soft
736 bed hammock leisure lounge meditate pillow quiet rest snooze sofa unwind
735 lullaby nap sleep slumber
688 command dominant dominate
687 fierce gladiator intense race warrior
685 frenzy suspense wild
677 boxer cheetah competition energy fast force gallop hawk horsepower hunter king knight launch leopard lion muscle
677 ninja panther pounce pursuit rugby speed speedy sprinter tackle venture
676 blaze blitz bounce burst busy chase dare dive dragon electric engine enormous extreme flame football helicopter
676 jolt juggle jump jungle leap massive motorcycle pirate rapid rodeo run showdown spicy surge swing tattoo tiger
676 vodka wrestle zoom
675 anticipation astound bizarre casino eccentric lightning mysterious mystery phenomenon psychic revelation sudden
675 supernatural thunder unexpected unpredictable
668 authority boss captain chief commander control director emperor
667 admiral ambassador architect campaign decide demonstrate detective dynasty elect empire enforce executive firm
667 giant influential instruct inventor investigate judge manage mayor monarch negotiate persuade president
667 professional queen regulate senator strategic strategy supervise surgeon throne tough
666 action actor actress airplane bacon beer body burger business camel camera car change city climb cowboy craft
666 debate doctor dress drum experiment express fashion flamingo flight fox garlic ginger giraffe golf gorilla identity
666 kangaroo ketchup lobster market microphone mission move mustard opera peacock pepper performance pilot research
666 sausage saxophone science speak spice sport stadium steak student submarine technology telescope tennis touch
666 tractor trumpet voice whiskey wolf yacht zebra
665 alien crowd fate secret strange unusual wizard
657 certain definite direct engineer expertise order own plan solid steel
656 academy acceptable adult answer arrange astronomy author baker barber begin blue boat boot bracelet bridge
656 calculate carpenter castle cheese chef chicken citizen classical collect college compare compose computer confirm
656 cook describe design drink eat experience explain farm farmer glove green history hotel house imagine jacket
656 kitchen language lemon letter librarian lipstick listen magazine maintain man meal measure message museum necklace
656 neighbor newspaper observe open orange pasta person phone plumber prepare radio red remember rice sailor sandal
656 satisfactory scarf school shoe shop skirt sweater tailor talk teacher team teenager television theory think
656 tradition train university visit waiter walk wallet woman work write
655 autumn bear beaver boy chapel cloud crab deer donkey duck elephant fish girl goose hamster monkey moose mouse night
655 octopus owl oyster pig pigeon pilgrim pray prophet rain religion ritual saint sea sparrow sympathy walrus whale
655 wind winter
646 basket bean bench bowl broccoli butter cabbage carrot celery chair clear coat colander corn cotton crayon cucumber
646 cup dish door eraser fabric field flour fridge grass hat kettle lamp lettuce mattress milk mug normal notebook
646 oatmeal onion oven paper pea peanut pencil plate porch porridge potato salt saucepan shirt soap sock soil spatula
646 spinach spoon teaspoon toaster tomato toothbrush towel umbrella walnut wardrobe wheat window wood wool yogurt
645 acorn barn bay bush canal cow evening frog goat hay hedge hen hill mist modest moss pebble pond reed sand sheep
645 shell shore tortoise turtle twig valley
635 pale silence slowly still
577 aggressive army fight
576 battle bullish clash combat duel hunt loud radical rebellion roar shout stampede sword thrust urgent
575 artillery blast blizzard cannon erupt firearm missile
574 alarm gamble risk storm volcano
567 government lawyer military officer police soldier strict
566 arrow axe blade chop dagger drill grab hammer heavy hit kick machine politics push rush shake sharp smash spear
566 squeeze strike throw
565 alligator cliff crocodile cult dinosaur fire gasp gothic hurry mutant noise odd peculiar shark siren stare test
565 vampire volcanic weird werewolf
556 bank building chisel company crowbar factory industry job law lever meeting metal motor office pliers pump rake
556 report road screwdriver shovel spanner street system tool truck wheelbarrow wrench
555 accountant approach arm assume back beard become bishop bone bring call carry case cashier clerk colleague consider
555 country cross customer employee enter event eye eyebrow eyelid face fetch finger fingernail follow foot forehead
555 gather general group hair hand happen head hold issue janitor jaw keep kidney leg lift liver lung matter monk mouth
555 neck news nose nostril nun passenger press priest process public pull put reach result rib seek seem send shift
555 skin skull spine state stomach subject suppose swap take tenant thigh throat time toe tongue turn wander witness
546 bottle button calendar clock desk fork handle key list map pen ruler switch table
545 a about adjacent adjust aforementioned also aluminium amount an and ankle apply approximately are as aspect at
545 attach attic avenue barrel be between bolt bracket brick bucket buckle by cabinet cable canvas carbon category
545 ceiling chalk chimney chin circle clay clipboard clothespin coaster column comma compartment component concrete
545 consist contain context copper cord cork corner corridor county cupboard curb cylinder decimal diagram diameter
545 digit diode disk district doorknob doorway driveway during each edge elbow factor faucet fence floor for form
545 format former fraction frame from funnel gallon garage gate glue granite hallway has heel hence hinge hour in inch
545 index indicate ink into iron is it item its jar kilogram knee knob ladder lamppost lane latter layer leather level
545 lid limestone line linen liquid litre locate margin material membrane mention meter method middle minute molecule
545 month nail namely noun nozzle number nylon occur of on other oxide panel paperclip part particle pavement piece
545 pipe plank plaster plastic pole prefix rafter railing rectangle rectangular refer remain respectively resume rock
545 rod roof rope rubber screw section sediment sequence shape sheet shelf shoelace shoulder side signpost slab socket
545 sodium some spool square staircase station stone strap subsequent substrate suffix surface syllable tandem than
545 that the their then there thereof they thimble this thread thumb thus tile tin to transfer tray triangle tube
545 tuesday tunnel type underneath unit verb version wall warehouse was wax week were when whereby which wire with
545 would wrist zinc zipper
544 little lower minor narrow partial short small thin tiny
535 appendix average beige broom brown cardboard carpet cement curtain dishcloth document doormat drawer envelope flat
535 folder gravel leaflet lint memo miscellaneous moderate mop napkin neutral nondescript ordinary paragraph parsnip
535 plain receipt regular routine sawdust standard stapler turnip typical unspecified unused usual
534 dawdle dormant doze drowsy grey idle linger passive plod sleepy sloth slow snail yawn
476 aggression brash defy ferocious outlaw prosecute provoke punk rowdy
475 anarchy bullet confrontation controversy explosive gang grenade growl gun hunted mania outrageous pistol predator
475 raid reckless rifle scream shoot shotgun shriek snarl weapon wildfire
474 chaotic dangerous eerie flee freak frenetic ghost havoc hornet insanity jittery mayhem monster nervous obsession
474 scorpion shock snake spider spooky tarantula tension venom viper zombie
466 arrogance arrogant blunt boastful bossy cocky critical cynical demand forbid headstrong prohibit pushy reprimand
466 sarcastic stern stubborn
465 argue bite blood brag crude cunning damn deny dispute drunk gossip hack interfere knife mischief nag naughty needle
465 objection opponent pinch protest rant razor rebel scratch shove slam smoke spite squabble sting thorn witch
464 abnormal absurd awkward bewildered deadline dentist difficulty dizzy exam fidget flustered hospital hungry
464 injection obstacle overload perplexed restless ridiculous shiver stranger struggle stumble surgery suspicion
464 suspicious syringe tense tremble uncertainty uneasy unstable wasp
455 bill bitter block bureaucracy cheap chore cold crack cramped crowded cut dark disagree drop excess expensive fee
455 greasy hard interrupt limit lukewarm noisy paperwork pricey pungent remove restrict rigid rough salty soggy sour
455 split stop tax
454 bald beetle blister borrow bug clutter confused confusing congestion contrived convoluted dandruff debris delay
454 depend difficult dirt distracted doubt doubtful dubious dump excuse fall flea flimsy forget fungus hesitate hiccup
454 incomplete inconvenience irregular itch lack late leak lump mess messy miss mistaken moody moth muddle mumble
454 nonsense obey overlong pest pimple rat reluctance rickety servant shabby shy slug sneeze spam stain stutter toad
454 traffic uncertain unclear uneven unsure vain vulture wait wart weasel worm
444 ash basement cliche cobweb damp decline ditch drizzle dry dust dusty empty erosion fade fog grime gutter haze
444 irrelevant mud musty mute none null old outdated overcast puddle redundant residue rust rusty shallow shrink slack
444 soot stagnant stiff swamp unnecessary vague void weed wilt wither wrinkle
443 dependent docile elderly fragile frail meek obedient sheepish submissive subordinate timid
434 bland derivative drab dull forgettable formulaic humdrum insipid lackluster lazy lifeless mediocre monotonous
434 mundane plodding repetitive stale tedious tiresome uninspired unremarkable
433 apathetic lethargic limp listless numb sluggish tired weary
385 attack enrage explosion furious fury infuriate irate livid rage rampage
384 ambush avalanche crash danger emergency explode gunfire inferno riot shipwreck
383 earthquake frantic hurricane hysterical panic panicked petrified startled tornado
376 anger angry hostile revenge ruthless
375 argument bastard bitch brawl bullshit burglar conflict fuck harass hostility intruder jealous jealousy mad mafia
375 offensive outrage piss pissed punch quarrel resent sabotage shit slap spiteful threat threaten vandal vengeance
375 vengeful villain wicked wrath yell
374 aggravate agitated annoy annoyed burn chaos cocaine collision crazy creepy criminal demon devil disturb disturbing
374 exasperated frightening frustrated frustrating frustration haunted hazard illegal insane invasion irritated
374 irritating irritation lethal maddening menace outbreak peril robbery scandal scare scary siege sinister stress
374 stressful turmoil
373 afraid alarmed anxious apprehensive cyclone desperate desperation fear fearful frightened intimidated intimidation
373 overwhelmed paranoid phobia scared seizure terrifying tsunami worried worry
365 annoying blame cheat conceited condemn condescending contempt criticism criticize deceive deception disagreement
365 disrespect greed greedy harsh hypocrite immoral insult irresponsible jerk lie mock obnoxious obscene offend
365 pretentious ridicule rude scold scorn selfish smug snob steal swindle
364 ache bad bleed bloody blunder botch bruise complain contamination corruption crap crappy curse damage dirty
364 discomfort dishonest fault foul fraud gross grotesque guilty harm harmful hazardous hideous idiot ignorant
364 incompetent injustice leech lice maggot malfunction misleading mistake moron mosquito nasty negative pain pollution
364 prejudice problem putrid rancid rash ripoff scam scar severe sore stench stink theft thief trouble ugly
364 unacceptable uncomfortable unjust unreliable unsafe worse wound wreck wrong
363 accident addiction arrest blind breakdown burden collapse deaf debt denied embarrassed embarrassing embarrassment
363 evict fever fracture guilt humiliate hurt inadequate infected infection injured injury insecure jail migraine
363 nausea punish punishment stranded toothache trap trapped vulnerable
354 broken careless clumsy cockroach cough defect defective deficit dislike dumb error fake faulty flaw flop fool
354 garbage headache ignorance ignore incoherent inedible invalid junk litter manure mildew mold mucus nuisance obesity
354 overpriced penalty phlegm refuse rotten rubbish sewage sewer shoddy silly slime sloppy smelly stupid stupidity suck
354 tacky tasteless trash unfair unfortunate unhealthy unpleasant unwatchable waste
353 abandon ashamed beggar broke coward defeat dejected deprived disappointing disappointment discouraged disheartened
353 dismal excluded fail hardship ill impossible incapable inferior insecurity isolated isolation lonesome lose loss
353 lost needy orphan outcast pneumonia poor recession regret rejected rejection sick sob tears unable unemployed
353 unemployment unsuccessful unwanted weak weep widow
344 barren bleak bored boredom boring desolate dreary gloomy glum grim lame lousy meaningless melancholy mindless mope
344 pointless somber sullen
343 cemetery coffin decay drained exhausted exhaustion fatigue feeble grave graveyard hearse insignificant lonely
343 sickly tombstone useless
285 brutal detest enraged hate hatred loathe savage violence violent
284 assassination assault bloodshed bomb carnage gunman kill killer massacre murder nazi stab strangle terrorism
284 terrorist war
282 horror nightmare terrified terror
275 abusive bigot cruel despise destroy enemy evil hateful malicious oppress sadistic traitor tyrant vicious
274 abhorrent appalling atrocity betray betrayal corrupt crime cruelty destruction disgusting fascist gruesome
274 harassment hell horrible horrid horrific poison racism racist repulsive revolting satan sickening
273 abduction agony anguish apocalypse bullied catastrophe catastrophic crisis devastating disaster disastrous dread
273 epidemic humiliated humiliation overdose painful persecution plague threatened torment tragedy trauma traumatic
272 choke drown hostage kidnapped suffocate victim
264 atrocious awful disgust dreadful filthy liar terrible toxic vile vomit worst
263 bankrupt bankruptcy coma cry disease distress divorce doom doomed extinction famine fatal heartache heartbreak
263 leukemia malignant prison ruin shame suffer suffering tragic tumor upset virus wounded wretched
253 corpse depressing despondent disappointed failure forlorn funeral grieve illness misfortune mourn mourning pathetic
253 pity poverty sad sadness sorrow unhappy
252 abandoned defeated destitute enslaved helpless homeless imprisoned neglected paralyzed powerless slave starving
242 depressed depression hopeless loneliness miserable worthless
173 abuse genocide holocaust slaughter torture
172 cancer rape slavery suicide
162 death despair devastated die dying grief heartbroken suicidal
152 bereaved dead misery
"""


def get_anchor_norms() -> dict[str, tuple[float, float, float]]:
    """Return each anchor word's valence, arousal and dominance, from -1 to 1."""
    norms = {}
    for line in _RATINGS.strip().splitlines():
        digits, *words = line.split()
        valence, arousal, dominance = ((int(digit) - 5) / 4 for digit in digits)
        norms.update(dict.fromkeys(words, (valence, arousal, dominance)))
    return norms
