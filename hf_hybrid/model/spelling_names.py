"""Names that spelling repair would otherwise replace with a similar dictionary word.

The brands are model-written. The other names are the capitalized words in the vocabularies of cased BERT, multilingual
BERT (both Apache-2.0) and RoBERTa (MIT), and personal names from the Faker package (MIT). Only names that
resemble a dictionary word are listed, since repair leaves the others unchanged.
"""

from .cues import parse_word_set

# Titles and frequent given names. Those that are also common words, such as "will", are omitted.
NAME_PREFIXES = parse_word_set("""
aaron adrian aka alan albert alex alexander alexandria alfred alice alicia alison allan allen allison amanda andre
andrea andrew angela anita anna anne anthony antonio april arthur ashlee ashley austin bailey barbara barry benjamin
bernard beth betty beverly billy blake bobby bonnie brad bradley brady brandon brenda brent brett brian brittany brooke
bruce bryan calvin cameron carl carlos carmen carol caroline carolyn carrie casey catherine cathy chad charles charlie
charlotte chef chelsea cheryl chris christian christina christine christopher cindy claire clare clayton clifford
clinton cole colin courtney craig curtis cynthia daisy dakota dale dana daniel danielle danny darren dave debbie deborah
denis denise dennis derek devon diana diane dj donald donna dorothy douglas dr duncan dylan ebony eddie edgar edward
edwin elaine elizabeth ellen elliot elliott emily emma eric erik erin ernest eugene evan feat fernando fort frances
francis francisco franklin fred frederick ft gabriel gail garrett gary geoffrey george georgia gerald gilbert gina glen
glenn gloria gordon graham greg gregory hannah harold harry heather helen henry herbert hilary holly howard hugh ian
isaac ivan jackie jackson jacob jade jake james jamie jane janet jason jay jean jeff jeffrey jenna jennifer jenny jeremy
jerome jerry jesse jessica jesus jill jim jimmy joan joe joel johnny jon jonathan jordan jose joseph josh joshua joyce
juan judith judy julia julian julie june justin karen karl kate katherine kathleen kathy katie katrina keith kelly
kenneth kent kerry kevin kim kimberly kirk kurt kyle lake larry laura lauren laurie lawrence lee leigh leon leonard
leslie lewis lil linda lindsay lisa logan lori louis louise lucas lucy luis luke lynn madison malcolm manuel marc marco
marcus margaret maria marie marilyn mario marion martha martin marvin mary mason matthew maurice maxwell megan melissa
mercedes mia michael michele michelle miguel mike mitchell molly monica morgan mount mr mrs ms named nancy natalie
nathan neil nicholas nicole nina noah norman oliver olivia oscar owen pam pamela parker patricia patrick paul paula
pedro peggy perry peter philip phillip preston prof rachel ralph randall randy raymond regina richard rick ricky riley
rita robert roberto rodney roger ronald ross russell ryan saint sally samantha samuel san sandra santa sara sarah
savannah scott sean seth shane shannon sharon shawn sheila shelby shirley sierra simon sir sophie spencer st stanley
stephanie stephen steve steven stewart stuart susan suzanne sydney tara taylor teresa terri terry theodore thomas
tiffany timothy tina tommy toni tony tracy travis trevor troy tyler vanessa vernon victor victoria vincent virginia
walter warren wayne wendy wesley whitney william willie
""")
NAMES = parse_word_set("""
aaa abagail abbigail abby abd abe abel abelardo abridgment abruzzo abschluss academie academiei accademia adalbert
adalberto addisyn addyson ade adhd adison administrasi administratiboki administrativna adn adolphe adrain adriane
adrianna adrianne adriano adrien adriene afganistan afonso afric afrikaanse afrikan agoda agusta agustus ahl aiden aime
airpod airpods airtag ajay ajello akademie akademii akira aktion aladin alastair albatros albertha albin alcaraz alcie
aldi aldo alease aleksandar aleksander aleksandr aleksandra alessandra aleve alexa alexand alexande alexandr alexandre
alexandrea alexandro alexandru alexus alexys alexzander alfaro alferd alfons alfonse alfonsi alijah aline alisson aliyah
allaah alleen allerby allisson allyssa almeda almina almyra alonso alonza alonzi alph alverta alvie alycia alysa alysha
alyssia amara amaya amc ameerika americo amerika amerikaans amerikaanse amerikana amerikani amerikas amex amin amina
amit amon amruta anabella anabelle anastacia anastacio anastasi anay anc andersson andrae andreas andrej andrena
andreotti andreu andrzej andrzeja anel anfield angele angeli angelia angella anguillara angulo anh anika anjelica anke
anker annabell annabella annamarie annemarie anny antarktis anthoney antionette antoin antone antonette antonetti antoni
antonietta antonina antonino antti anya aol ara arachnida arbeiter archie architekten architektur archivado archivo
argentinien ari aria ariadna ariana arias arietta arjun arkham arlena arline arlunydd armstead arne arnett arnoldo aron
arora arreola arsenio arthor arthropoda artis arun arxentina arya arzt asa asada asana asd asda ashlea ashlene ashlie
ashtyn asics asien asos assemblea assembleia astronomicae astronomie astronomis asus asv atc atf athen atk atl atlantik
atp atr atv aubree audie audriana auguste augustin augustina augusto aure aurore aurthur australie australien australii
austrii austyn auther authur autob ava avi avustralya ayden ayla ayleen ayn azalee azerbaycan babbel babu bagdad bajardi
bakr balthasar bandeville banh banik banja bao baptista barcellona barcelone barrnette bartoletti bartolomeo
basidiomycota bassett bassi battista bauern bautista bav beattie beaulah becca becken beckie beggan beginn belarusian
belgia belgien belgrad belgrado beloe benard benedikt benigni benjaman benjamen benjamine benjman bereal berkley berlijn
berlim berlino bermingham berminghim bernardi bernardini bernardino berneice bernhart berniece bess bethan bette bettin
bettina beverlee beyon beyonce bezos bhagat bhakta bhasin bhat bibel bibliographisches bibliothek biewer bilal bildung
biles binance bing biografie biographie biologie birtha biryani bjorn blanchie blanco blanki bluesky boba bobbye bode
bogan boiardo boko borde borer bosna bosni bosnie bosnien bouchet boulenger bowser bradly braedon brandan brandin
brandyn brasile brasilien brassil bratislave brayden braydon brazila brazilia breandan bree brenden brendon brenna
brennen brennon bretagna brie briefe brigette brijesh brinley brislane britania britann britannian britany britny
brittaney brittani brittanie brittnay brittnee brittnie brittny broderick brooklynn broughan brussel bruton bryana
bryanna bryozoa buc bucarest bud budapesten budd buddie buelah buffett buidl bukarest bulgarie bulgarien bungie
burgundia byr byrdie byu cade caden cahiers cahill cahir cain caitlyn caitlynn calcedonio caldonia calgari californ
californie callanan camarillo camila camillo camren camron canadiens canarias canavan candido candyce cano canva
capitola cara cardi cardoso careem carex carles carlie carlyn carmelita carnell carnera carnitas caro carolee carolyne
carolynn carr carrera carriera carrigan carrol casandra casas casie casini cassondra castel castella castiella catalano
catalogus catalunya catharina cathrine catrina caucas cavanna cayden caydence cbn ccd cdp cdu ceasar cech cedillo ceil
ceir celestia centauri centro cerave chaat chace chadd chai chaim chalmer chamberlin champlin chancey chancy chanel
chang channing chante chantel charis charissa charle charlee charleen charline charlotta charlottie charls charlsie
charolette chatt chauncy chelsey chelsi chelsie cherrie cherryl cheryle cheryll cheyanne chiara chloie chrissie
christeen christena christene christiaan christiana christiane christiansen christin christion christoper christoph
christus christy chronik chrys chyna chynna ciara cicilia cierra cina cinthia citi clarance clarine clarisa clarnce
classie claud claudie clavin clearence cleary cleon clinten cloe clojure cloone cloyd clube clyda clydie cochrane
cockerell codey codie colhoun collina collodi colomb colombie colum columb columbo congreso congresso congresu connell
conole conservatorio constantin constantino constantinopla consuela consultado copenhague copepoda cordella cordova cori
corless cornel cornelio cornelious cornelis cortez cortney cosmo costantino costelloe cotto coul coursera courtenay
courteney craw crawley creola crete cribbons cristal cristian cristin cristine cristofer cristopher croacia crocs
crosbie cruickshank crustacea crysta cst cuellar culvers cumm cummins cunny cuomo curt cvs cydney cyntha cyprinidae dada
dagny daisey daisie daisye daja dakoda dakotah dalla dalvin damarcus damaskus dameon damiano damond danelle dangelo dani
danial daniela daniele daniella danniel dannielle danyel danyell danyelle darell daren dariana darleen darline darlyne
darreh darrick darrien darrius darryle darryll darryn darwyn datei datta datuk daulton dav davida davide davie davison
daw dawna daxton dayse daytona dazn deann debbi debbra deborrah debrah debroah decembris dedrick deense deepa deezer
delila deliveroo dellar delpha delphia delphin demetrios demi demokratie demond denisse dennie dennys departemen
departmani depop derrek derrell desirae destany destinee destiney destini devine deward dezember dhillon dhl diccionario
dicember diggin digitalisat dimitri dink diviney divya dji dlc dogg dogherty doj doja dokumentation doloris domenica
domenick dominga dominicana dominik dominos dominque domonique dona donat donatella donati donato donavan donn donohue
dontae doo dorathea dorathy dorotha dorthea dorthy dosa doss dossetti dota dougherty dpd dprk draven drema drumm dua
duhy dunham dunkin durkan durning duse dustyn duwayne dvb dwyane dyal dyllan earley earlie earnestine eartha ebbie eben
ebenezer eboni ecclesiae edd edicions edie edoardo eduard edvard edwardo edyth eero egypte egypten eithel elayne elberta
eleanora elease electa elektra elenor elenore eleonora eleonore elick eligah elinore elisabet elisabetta elissa elizabet
elizbeth elizebeth ell eloisa elon elonzo elote elouise elsa elsworth elvia elyse elyssa elzie emanuele ember emil
emmitt encarnacion enciclopedia engeland engelse entomologica entomologie ephram ephriam episoden eriksson erlangen
erline ernestina eropa escalante esley esparta espinal espinosa estevan estill ethelene ethen ether ethiop ethnologue
etiopia etsy eugen euroopa euroopan europaea europeia europese europi europie europy evalyn evangelista evelyne evelynn
everet evert evertt evie evri evrope ewell exemplare existenz exteriores ezequiel falco falcone fallaci fannye fanta
farell farland fassade faull fdp fdr februarii federazione federer federica federici federigo feil feinstein feld felder
felicie felipa felisha felton femi femke fendi fennell fennessey ferdinando fernand fernanda fernandes ferrata ferreira
festiwalu feuer ffrainc fifa fifi figma fila filipina filipinas filippa filippini finaliste finegan finis finlande
finlay finneran finnland fior fiorentina fiorenzo fios fitbit fitzsimons fiverr flamengo flannagan fleeta flickr flor
florance florencio florene florentino florenz floretta floride fnrj foix fontana formel forst fortunata fount fraktion
frami francesc francesco franche francicum francie francies francina francisca franciscus franciszka francja francji
francuskoj franse frederico frederik fredie fredrik freeley freem frey frida frie frieza frye frysk funko funnell fyfe
gabriele gabrieli gabriella gaddafi gaither galerie galile galilea gallaher gallego galligan gamboa gamez garde garett
garey garica garnier garten gartland gastropoda gaughan gaven gavyn gaye gaylen gaynard gearld gearldine geforce gegend
geh generalitat genevra genf gennaro gennie gentili geoffroy geografia geometridae georg georganna georgeann georgetta
georgi georgiana georgiann georgianna georgie georgine geovanni gera geraldo gerhardt germain germaine germana germano
gerold gerrard gheorghe ghose ghosh giffgaff gigi gilford gillan gioberti giorgetti giorgia giorgio giovani giovanna
giovanny girard girish gisselle giul giulia giuliana giuliano givern gleasure gleeson glovo glynn gmail gnd godoy gojek
goku golda goldene gomes gorden gorge gorham gorman goulden goulding gour goyal granado grayce greenville greggory
greggs gregor gregori gregoria grennan gret greta grieks griffen grindr groot grossi groupon grzegorz guarana gullery
gust gustaf gustave gwillim gwynn gyoza haaland haas hadley hafen hailey halbert halpen hamborg hamburgo hampson hana
handlung hanley hansson hao harald hardiman hare harlene harlie harnett harri harrie harrold haru harve harvy hause
hauses hawai hawe hayleigh hayley hays hdr heavey heckett hegde hegmann hendrik henery hennessey henretta henriette
henrique henryk henryka hercegovine hercegovini herd hernandes herrmann hervey herz herzog heyward hideo hillard hillery
hilll hilpert hina hindistan hintz hiro historija hiszpanii hitman hobert hodson hoffmann hofmann hoka hoke hollanda
hollande honora hoppe hore horizonte hough hoyt hrsg hrvatskoj huggies hulu huma humana hume hurbert hussain huston
hutchison hyman hyun icloud idabelle idf iec ierland ifk igf ignazio ihop ike imessage imf imperiu imran ina inclinatio
indias indicem indonesien infiniti informacioni informationen innocenti insecta institucije institut institutionen
instituto instituts institutu instituut instytucie instytut instytutu interaktivni internationalis inventari ioan
iolanda ipm iridian irobot isa isaak isabela isabell isla isobel isopoda isp israele isreal itaalia italiaans italiaanse
italiae italiako italie italiens italija italijani italije italya itf itis itv iulia ivanov ivor izabella izabelle
izaiah izrael izraela izzy jaan jabbar jacalyn jacek jacobo jacoby jacquelin jacquez jacquline jacqulyn jaelyn jaenelle
jahn jaimee jaimes jaimie jain jakob jaliyah jalyn jame jamieson jamison jammie janene janez jani jann jannette janoary
janssen januarie janusz janyce japanin japanse japonia jaquelin jaqueline jarett jarod jarrell jarret jase jasen jasiah
jaslyn jasmin jasmyn jasmyne jast jaunita javi jaxon jaxson jayce jaycie jaycob jayden jaydon jaymes jayvon jazlyn
jazmine jazmyne jeana jeane jeanetta jeanna jeb jeffry jelena jemma jenelle jenifer jenn jennette jenni jenniffer jens
jeraldine jeramiah jeramy jere jereme jeremey jeremie jerilynn jerimiah jerimy jermain jerman jermey jeromy jerrilyn
jerzy jesica jessee jessi jessika jessy jessye jezus jezusa jin jinnie jio jira jna joana joanie joao joaquim jobe
jocelyne jocelynn joell joeseph joesph johan johana johannah johansson johathan johna johnna johnstone johny johr
jolanda joleen jolie jonatan joni jonna jonnie joon joost jorden jordon jordyn jos josefita joselyn josep joshi joshuah
josiephine jossie joycelyn jozef jpm judyth jugoslavia jugoslavije julai jule juli juliann julianna julious julisa
juluis junie justen justyn juul kaaren kacie kade kadeem kaden kaelyn kahoot kai kaisar kaitlyn kaitlynn kaleigh
kalifornia kalifornien kaliyah kalvin kamden kameron kamren kamryn kanada kand kandace kandidaten kanesha kangley kanye
kapur kareen karissa karlene karlie karolina karren kasandra kasia kasie kassandra kassidy katarina katelynn katerina
kathaleen katharina katharyn kathedrale katherin kathey kathlene kathlyn kathrine kathryne kathyrn katina katlin katlyn
katsu kattie katya kaufmann kavya kayden kaylee kayleigh keady keagan keally kealty keanu keenen keesha kelby kellee
kellen kelloggs kelsea kelton kelvey kendal kendell kenji kennedi kenney kennith kennth keown kerrie kerwick kesha kev
kevan keven kevon keya khloe khurana kiara kiersten kieth kiki kilmore kilometern kimberely kimberlee kimberli kimberlie
kimi kinsley kiran kirchen kirst kirstie kirstin kirsty kitt kittie kizzie kjell klavier knvb koepp kolby kommandeur
kommando kommission komposition kongress konstantin konstantinopel konstruktion kontrolle konzept kooperasyon
kooperation kopenhagen kopf kora korma korps korpusu kosova kourtney kraig krakowie kreme krisha krishnamurthy krishnan
krispy krissy kristal kristan kristian kristiania kristofer kristyn krueger krysta krysten krystin krystina kwame kyla
kylee kylie labem lad lafe laila lakesha lakisha lamberto lamiinae landin landon lange lappland largey larissa larsson
lassi latoyia latrice latricia latrina laurance laureen laurene lauryn lavonia lawerence lawrance lazzaro lea leacy leal
leann leannon leavey lebron leda leeann leeroy legende lehigh leia leiter lemke lemmie lenard lennox lenwood leonardi
leonhard leonie lepidoptera lesa leslee lesli leta letterboxd levina lew lexi lexie lgbt libanon libbie liberto
librairie lidl lilianna lillia lilliana lilyan lilyana lin lina lind lindberg lindt linh linkin linksys linsey lipa
lissa liston littel littie lituania livvy lizabeth lizbeth ljubljani lladin llwyd loew loftus loke lokomotiven lombardia
lombardo londen londonu londyn londynu longh lorayne lorde lorelai lorenza loretto lorin lorrayne lota lott louetta
lovey lovie lovisa lowes loyd lsd luca lucciano lucey luciana luciani lucious lucrezia ludvig ludwik lugo luiz luka
lukas lundon luthor luverne luvinia luxemburg lyda lydon lyft lyla lyndia lyndsay lyndsey lyne lynwood maarten macallen
macauley maccarthy maccormack macdonnell macdowell mace macfadden macgee macgovern machelle machina maclean macmahon
macmullan macnamara macveagh macveigh macys madagaskar madaline madalyn madd maddalena maddie maddison maddux maddy
madelene madelynn madera madi madie madilyn madilynn madisen madisyn madsen madyson mae maggio maharaj maia mailand
mairch mairtin maja makedonien makenzie malachy malcom malissa mallorie malorie malvin malvina mame mane manerva mani
manie manny manya maralyn marcela marcelina marceline marcell marcello marcin marek maret margareta margarete margaretha
margarett margaretta margarette margarida margarite margeret marget margret margrett margueritte margurite mari mariam
mariann marija marije marilynn marin marinha marini marino marke markel markey marko markus marlana marland marlee
marleen marlena marlyn marnie marolyn marseille marti martine martino martinus martyn marylin marylyn masala maschine
matcha mateo mathematik matheson mathilde matteo matth mattye maurilio maurine maurizio mawrth maximiliano maximillian
maximo maximus maxx maye mayr mcarthur mcaveigh mccadam mccadden mccarney mccarte mccay mcclean mcclelland mccullagh
mcdonalds mcdougald mcdowall mcelroe mcfarlane mcginley mcgivern mcgowern mcguirk mcguirl mcloughlin mcmorrow mcmurray
mcneill mcready mcveagh meaghan meany mechelle meda medien medievalism mediterraneo meenaghan meggan megha meghana
meghann mehigan mei meijer meister melady melania melisa melissia mellissa melodie melonie melvina menton mercari
meridiano merilyn merlene messi methode mexiko michaela michaele michaels michail michal michale micheal micheala
michela michelangeli michelina michell michial miele mihail mikael miki mila milanesi milano milas miley milissa milka
millar milligan millionen mimi minervia minh ministerio ministero minoru minschen miquel mirco miriah miriama miro
missie mitchel moan moana moderna modi moe mohammed moher mojica moldovei monahan mongan monika monroy monserrat mont
monteiro monteneg montez montrell monzo mooney mora mordechai morrocco moscou moskova mozella msn muhammed mulrooney
munroe mvp mya myles myntra myranda myrle myrtie nacional nacions nadal nai nakia nakita nanci nancie naoise napoleone
napolitano nasionale nasl natalee natalya nathalia nathalie nathanial nationaal nationale natosha nautica navarra naylor
nct nealy neary ned nederlands nederlandse nee neilson nespresso newegg newt nex neylon ngozi nichelle nichol nichola
nicholaus nicholls nicki nico nicol nicolae nicolau nicolaus nicolle nigiri niki nikia niko nikola nikolaj nikolas
nikolaus nikole niland nirja nitzsche nme noct nodc noe nona noom noone noor nordio nordwesten normandie noruega norval
norwegen nrw nsv nsw ntv objekte observatorio ocasio oceano octavie odonnell offie ogos okcupid oland olay olen olevia
olimpia olimpiade olimpiadi olinda oline oliv oliva olivares olivas oliveira olivera olivo olsson omaja ona oney oni
onie onio onnie oost openai opfer optimus ora oranje orbis orbitz orchester ordens orderu oreos orf organisationen orie
orla orland orr orris osbaldo osbourne oscara oskar oswaldo othel ottavio oura ozempic pacifico pacifik paco paige
palatinat palencia paleo palestina paloma pamala pamelia pamella pandya panthera panzera paolo paraguai parijs parikh
parisi pariz parkin partia partien pascual pasifik patchett pate paten patreon patric patrica patricio patrizia pau
pauletta paulina paulo pauly pavel payoneer paytm pazifik pcb pcr peano pearla pearley pebruari pedersen peggie penni
pepe persekutuan persson petar petersburgo petr pfeffer pheobe philipp phillis phylis physik piazzi piemont pigott pilar
pinkney pinterest pizzo pleas plex pmc poke polsce polychaeta pooja poolse popeyes popilasyon poshmark positionen posten
powerade poznaniu premiul pricilla primark primera principalis priscila produktionen programm progreso provinz prozess
prusia pst pubg publikationen publix pushti puy pvc pwr qdoba qin qualificato qualifikation queso quora racheal radeon
rae raegan rael rafaela rafe rahul raight raimundo ramachandran ramakrishnan rance randolf rangel rasmus ratke ravel
ravi raymon raynard razer rcmp reade realme reddit reeder reggimento reggio reginal regioun reichel reinhard remi renada
renaldo repubblica republici republicii republiek republiki reubin reuter revolut rexford reynold reynoldson rhattigan
riccardo richelle rickard ricki righi rih riojas rippin rivero riya robbin rober robt rocio roderic rodrig rodrigues roe
roel roero rohan rohde rolanda romains romana romania romawi romo romy ronal ronaldo roob rooma roomba rootsi rosalee
rosann rosaria rosas roseanna rosenborg rosevelt roumanie rout routledge roxane roxann roxanna roybal rozanne rozella
ruanda ruberto rubye rudolfo rueben rumania rusia rusland russel russie ryann ryland ryle rylee ryleigh ryley ryzen saag
saale sabastian sade saiz salah salas salomon sama samatha sami samie sammlung samual sana sanderson sandro sankar santi
sanya sanyo sarabia saraceno sarahi sarajevu sariah sarita sarrah savana savanah scandinav scarlett schmid schmitt
schoolmeesters schottland schulze schutz schweizer scot scotti scotto scotty scozia sdp seaborn sebastiano sebrina
segunda seite sektion selby seldon selmer senat senato sendung senger seo septiyembre serbie serbien sergej serie
serraglio severin severo sevilla seym shanley shannan shannen shanon shap shara sharde sharee sharen shari sharleen
sharron shaunna shawnda shawnna shayne sheetz sheil sheilah sheilds shein shelbi shelbie shep shere sherryl sheryll
sheyla shiela shipt shirlee shopee shortt sia sian sid siddharth siegel signa signifikant silber silvano silvio simeoni
simmon simmonds simona simons singapur singapura sipho siri sith sitze skechers skoda skottland skrill slamon slovenija
slovenije sloveniji smeg smyth snowden sobrero socal sofi sojuz solari soloman som sommer sonne sonntag sonos soome sora
sovjet sovyet sowman sox spani spurgeon sssr staaten staates stace stade stadion stadt starg starling statens statistica
staunton stefana stefani stefania stefano stephaine stephani stephania stephany stephenie stephon stev stevan stoney
stratford strava strecken streich streit strukturen stubbs studien studiums suche sumatera superioris suprema sura
susann suzann suzanna sven swiffer sydnee sydnie sylva sylvain symphonie synagoge syrien systema systeme sza tabetha
tahj talen tallinna tamera tamya tangela tarantini tate tatianna tatyana tawnya tayler tcl teagan teddie teena tefal
tehan teheran tejas teksas telecom televisa tello telstra telus temmuz tempie temu tennie terengganu teressa textus thad
thanh thanos thc thea theadore thedore theo theodor theologe theologie theorie theresia thiago thib thom thos thresa
thursa tiarra tiere tierra tiffani tiffanie tigr tilman timmothy timo tinder tmobile toal tod togher tolbert toldo tomas
tomasz toole toolin toolis toor torrence toshkent totino touris tournee townshend tpp tracee trainor transilvania trask
traversa treacy trey treyton tripp trystan tsv tubi tuhan tumblr tunde tunisie tuohey turley turnier turo tvb twente
twix tye tylor typs tyree tyrek tyrese tyrrell uae ucb ucraina udon udp ugo ukraina ukrainy ukrayna ulta umar umberto
uniaque unionis uniqlo universitas uruguai usaa usc usd usps uss ussr uwe vaishnavi valadez valentina valerio valorie
vanesa vape vasa vaticano vedant veer vendetti venessa veneziano venezuel venie venise venmo venturi verdie verdone
vereinigung veronika versionen viaf viber victoriano vikki viktor viktoria vilhelm villareal vilniaus vilniuje vimeo
violeta virgel virgen virgia virgilio virginie viridiana viru vitamix vittoria vittorio vivaan viviana viviani vivien
vivo vizio vonnie vueling walgreens walshe ware warszawa warszawy wass wasserman wayfair waze wcsp wcw weasley webb
webber webex wechat weebly wege wei weibo weimann weinstein welton wendel wendys werding werke westley whit whittaker
whyte wicipedia wii wikimedia wikipedije wilda wilfrid wilfrido wilfried wilhelmine wiliam wilkie willa willaim willam
willd willi willia williama willian williard willy winnifred wix wizz wladimir wolt woodroe woulfe wtc wto wwe wyman
wyze xaver xfinity xiaomi xin xue xzavier yair yan yasmine yelp yessenia yesus yodel yolonda yoo yorku yuki yuliana yuna
yunan yupiter zacharia zackary zadar zagrebu zaid zain zaira zakary zalando zandra zane zavier zayden zayn zayne zebulon
zecchini zeitschrift zelanda zelle zensus zentimeter zetta zhane zigmund zillow zimmermann zoey zomato zoologie zoro zup
zweden zwitserland
""")
