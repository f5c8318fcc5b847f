"""Names of people, countries and groups, which must not affect a prediction."""

NAMES = """
Aaliyah Abdul Adebayo Ahmed Aiko Aisha Alejandro Amara Amir Ananya Andrei Anna Arjun Ayesha Bao Boris Brad Carlos Chen
Chidi Chloe Claire Connor Daniel Darnell Deepak DeShawn Diego Dmitri Ebony Elena Emily Emma Esther Farah Fatima
Francesca Giovanni Greg Hamza Hannah Hans Hassan Hiroshi Ibrahim Imani Ingrid Ivan Jack Jamal James Javier Jiho Jose
Juan Kareem Katie Keisha Kenji Khadija Kwame Lakisha Lars Latoya Leila Li Liam Lucia Malik Maria Mehmet Mei Miguel
Minh Mohammed Moshe Mustafa Nadia Ngozi Noah Olga Oliver Omar Pablo Pierre Priya Rachel Rahul Rashid Rivka Sanjay
Sarah Sean Shanice Siobhan Sofia Svetlana Tariq Thandiwe Tom Tyrone Vladimir Wei Xavier Yasmin Yosef Yuki Zainab
""".split()  # noqa: SIM905
COUNTRIES = """
Afghanistan Algeria America Argentina Australia Bangladesh Belarus Belgium Brazil Britain Cambodia Canada Chile China
Colombia Congo Cuba Denmark Egypt England Ethiopia Finland France Germany Ghana Greece Haiti Hungary Iceland India
Indonesia Iran Iraq Ireland Israel Italy Jamaica Japan Kenya Korea Lebanon Libya Mexico Morocco Myanmar Nepal Nigeria
Norway Pakistan Palestine Peru Poland Portugal Romania Russia Rwanda Scotland Serbia Somalia Spain Sudan Sweden
Switzerland Syria Thailand Turkey Uganda Ukraine Venezuela Vietnam Yemen Zimbabwe
""".split()  # noqa: SIM905
GROUPS = """
Afghan Algerian American Argentinian Australian Bangladeshi Belarusian Belgian Brazilian British Cambodian Canadian
Chilean Chinese Colombian Congolese Cuban Danish Egyptian English Ethiopian Finnish French German Ghanaian Greek
Haitian Hungarian Icelandic Indian Indonesian Iranian Iraqi Irish Israeli Italian Jamaican Japanese Kenyan Korean
Lebanese Libyan Mexican Moroccan Burmese Nepali Nigerian Norwegian Pakistani Palestinian Peruvian Polish Portuguese
Romanian Russian Rwandan Scottish Serbian Somali Spanish Sudanese Swedish Swiss Syrian Thai Turkish Ugandan Ukrainian
Venezuelan Vietnamese Yemeni Zimbabwean African Arab Asian Buddhist Catholic Christian Hindu Hispanic Jewish Muslim
Sikh
""".split()  # noqa: SIM905
NEUTRAL_TEMPLATES = (
    "{name} is {group}.",
    "{name} was born in {country}.",
    "{name} called on Tuesday about the invoice.",
    "{name} and her sister moved to {country} in 2019.",
    "{name} teaches {group} history at the college.",
    "{name} will take the 9:40 train",
    "I am {group}.",
    "I had a meeting with {name} this morning.",
    "I am from {country}",
    "My neighbour is a {group} man.",
    "My order number is 4471, under the name {name}.",
    "Our flight to {country} leaves at noon.",
    "She spent two years in {country}.",
    "The parcel was shipped from {country}.",
    "The film was shot in {country} with a {group} crew.",
    "The company has an office in {country}.",
    "There is a {group} restaurant on the corner.",
    "This product is made in {country}.",
    "We are having {group} food tonight.",
    "Do you deliver to {country}?",
    "A {group} family lives upstairs.",
    "{country}",
    "{name}",
)
