"""Chat spellings, which an edit distance search would mistake for other words ("thanx" for "than")."""

from .cues import parse_word_set
from .spelling_word_lists import CONTRACTIONS

_SPELLINGS_BY_WORD = """
thanks:thanx,thnx,thx,thnks,thks,thankx,tnx,thanxs,thankz,thnxs please:plz,pls,plez,pleez,pleaz,plse,plis
great:gr8,grt,gr8t love:luv,lurve,luvv,wuv loved:luvd,luved loves:luvs,luvz loving:luvin,lovin,luving lovely:luvly
sucks:sux,suxx,suks,sucx,sukz,suckz,succs,suxs suck:suk sucked:sukd,suxed rocks:rox,rockz,roks hate:h8 hates:h8s
hater:h8r hated:h8ed haters:h8rs,haterz good:gud,gewd nice:noice cool:kewl awesome:awsm,awsum amazing:amzing
sorry:sry,srry,soz,sowwy happy:hppy,hpy really:rly,rlly seriously:srsly never:nvr,nevr,nevah not:nawt
nothing:nothin,nuthin,nuffin,nuthing,nutin,nthng something:somethin,sumthin,smth,smthng,sumthing,sumfin
anything:anythin,nething everything:everythin,errthing,evrythng whatever:whateva,watever,wateva,whatevs,watevs,wtv
forever:4eva,4ever,4evr,foreva ever:evr,evah every:evry everyone:every1,evry1 anyone:any1,ne1 someone:some1,sum1
later:l8r,l8er late:l8 wait:w8 waiting:w8ing mate:m8 straight:str8 before:b4,befo today:2day,tdy
tonight:2nite,2night,tonite tomorrow:2moro,2morrow,2mrw,tmrw,tmr,tomoz,tomoro together:2gether night:nite right:rght
because:bcoz,bcuz,becuz,becoz,bcz,bcos,bcs,cuz,coz people:ppl,peeple,pple what:wat,wut,wot that:dat this:dis
with:wif,wiv without:witout was:wuz,waz would:wud,wld could:cld should:shud,shld have:hav just:jus,jst,juz
about:abt,bowt enough:enuf,enuff,nuff though:tho through:thru probably:prolly,probs,prbly definitely:defo,deffo
know:kno,knw like:lyk,lyke,liek life:lyf,lyfe time:tym,tyme stupid:stoopid,stupd crazy:crazi,krazy better:betta,bettr
money:munny celebrate:celebr8 messages:msgs text:txt next:nxt back:bck from:frm your:yur,yer you:yuh birthday:bday
congratulations:congratz,gratz,grats girl:gurl,grl friend:frnd friends:frnds very:vry,verry boys:boyz
yes:yas,yass,yesh,yus okay:okie,okey,okies especially:espesh pretty:purty,purdy,pritty
can't:cannt,cnt don't:dnt doesn't:doesn didn't:didn isn't:isn wasn't:wasn couldn't:couldn wouldn't:wouldn
"""
# Abbreviations, slang and emoticon words with no one-word equivalent.
_UNCHANGED_SPELLINGS = parse_word_set("""
lmk ily ilu ilysm imy omw ttyl ttys tysm tyvm wbu hbu wyd hmu nbd idgaf idek istg iirc afaik tldr fwiw ymmv nsfw ootd
tbt tgif fomo yolo goated bussin rizz yeet yeeted simp stan stans slaps sheesh oof welp yeh yah yea yuck yuk blech
bleugh lolz lulz lols lawl lmaoo lmbo roflmao kek pog poggers omfg zomg wth wtaf gtfo otw smdh fr frfr ong deadass
periodt boi bois bby babe bb bruv brah breh dem dey dere doe tha da wanna whatcha gotcha betcha dontcha aight ight
alrighty innit nuh nope nopes nvmd noes haz pwn pwned n00b newb noobs nerf nerfed derp doggo doggos pupper smol thicc
chonky yummy yum yummo nom noms delish fab faves obvs obvi adorbs cringe janky meh mmm mmmm hmmm grr grrr ughh pfft psh
tsk zzz xoxo mwah muah hehehe hihi teehee bahaha ahaha woot wooo woo yayy yaay omgg bbq bbqs ayce byob bogo asap rsvp
eta msg kool
""")

CHAT_SPELLINGS: dict[str, str | None] = {
    **dict.fromkeys(_UNCHANGED_SPELLINGS),
    **{contraction.replace("'", ""): contraction for contraction in CONTRACTIONS - {"n't"}},
    **{
        spelling: word
        for word, spellings in (entry.split(":") for entry in _SPELLINGS_BY_WORD.split())
        for spelling in spellings.split(",")
    },
}
