# What a topic can be compared across. Companies, schools and other bodies are made up.
countries: {Country: [United States, Germany, France, Japan, Brazil, India, Canada, Italy, Spain, Mexico, Australia, South Korea, Sweden, Poland, Türkiye, Indonesia, Netherlands, Norway, Chile, South Africa, China, United Kingdom, Egypt, Vietnam, Argentina, Nigeria]}
europe: {Country: [Austria, Belgium, Czechia, Denmark, Estonia, Finland, France, Germany, Greece, Hungary, Ireland, Italy, Latvia, Netherlands, Poland, Portugal, Romania, Slovenia, Spain, Sweden]}
developing: {Country: [Kenya, Ghana, Nepal, Peru, Bolivia, Senegal, Bangladesh, Cambodia, Tanzania, Uganda, Morocco, Honduras, Sri Lanka, Zambia, Côte d'Ivoire, Ethiopia, Laos, Rwanda]}
world: {Region: [Europe, North America, East Asia, South Asia, Latin America, Africa, Middle East, Oceania]}
states: {State: [California, Texas, Florida, New York, Ohio, Georgia, Michigan, Arizona, Oregon, Colorado, Virginia, Illinois, Utah, Maine, Nevada, Iowa, Kansas, Alabama]}
provinces: {Province: [Ontario, Québec, Alberta, British Columbia, Manitoba, Saskatchewan, Nova Scotia, New Brunswick]}
regions: {Region: [North, South, East, West, Central, North East, North West, South East, South West]}
cities: {City: [London, Paris, Tokyo, New York, Berlin, Madrid, Seoul, Toronto, Sydney, São Paulo, Mumbai, Singapore, Zürich, Chicago, Lisbon, Vienna, Nairobi, Dubai, Oslo, Bogotá]}
districts: {District: [Old Town, Riverside, Harbour, Northgate, Hillcrest, Westfield, Eastbank, Parkside, Southmead, Lakeview, Midtown, Kingsway]}
companies: {Company: [Altura, Brightline, Corvex, Dunmore, Elmstead, Fairwind, Halden, Ironwood, Juniper & Co, Kestrel, Lumora, Meridian, Norvik, Oakhaven]}
branches: {Branch: [Leeds, Bristol, Glasgow, Cardiff, Belfast, York, Oxford, Norwich, Derby, Exeter, Bath, Dundee]}
plants: {Plant: [Monterrey, Gdańsk, Pune, Suzhou, Dayton, Linz, Izmir, Porto, Penang, Brno, Tampere, Lyon]}
hospitals: {Hospital: [St Mary's, City General, Royal Infirmary, Northside, Mercy, University, Lakeside, St Luke's, Queen's, Valley]}
schools: {School: [Ashgrove, Beacon Hill, Cedar Park, Eastwood, Fernlea, Greenfield, Highview, Kingsmead, Millbrook, Oakridge, Redcliffe]}
teams: {Team: [Falcons, Rovers, Mariners, Comets, Wolves, Pioneers, Rangers, Titans, Harriers, Bears, Storm, Wanderers]}
sites: {Site: [Alder Creek, Black Fen, Cold Spring, Deer Ridge, Elk Meadow, Fox Hollow, Grey Lake, High Moor, Long Marsh, Pine Bluff]}
labs: {Laboratory: [Basel, Boston, Kyoto, Leiden, Lund, Montréal, Pisa, Perth, Graz, Austin]}
ages: {Age group: [18–24, 25–34, 35–44, 45–54, 55–64, 65+], ordered: true}
