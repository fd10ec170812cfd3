# What a topic can be compared across. Companies, schools and other bodies are made up.
# Where `by_size` is set, the largest come first, and so tend to get the largest values.
countries: {Country: [United States, China, India, Japan, Germany, United Kingdom, France, Brazil, Italy, Canada, Mexico, South Korea, Indonesia, Spain, Australia, Türkiye, Netherlands, Poland, Argentina, Sweden, Vietnam, Egypt, South Africa, Nigeria, Norway, Chile], by_size: true}
europe: {Country: [Germany, France, Italy, Spain, Poland, Netherlands, Belgium, Sweden, Romania, Austria, Czechia, Portugal, Denmark, Greece, Ireland, Hungary, Finland, Slovenia, Latvia, Estonia], by_size: true}
developing: {Country: [Bangladesh, Ethiopia, Tanzania, Kenya, Uganda, Morocco, Peru, Ghana, Côte d'Ivoire, Nepal, Sri Lanka, Zambia, Senegal, Cambodia, Rwanda, Bolivia, Honduras, Laos], by_size: true}
world: {Region: [East Asia, North America, Europe, South Asia, Latin America, Middle East, Africa, Oceania], by_size: true}
states: {State: [California, Texas, Florida, New York, Illinois, Ohio, Georgia, Michigan, Virginia, Arizona, Colorado, Alabama, Oregon, Utah, Iowa, Nevada, Kansas, Maine], by_size: true}
provinces: {Province: [Ontario, Québec, British Columbia, Alberta, Manitoba, Saskatchewan, Nova Scotia, New Brunswick], by_size: true}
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
