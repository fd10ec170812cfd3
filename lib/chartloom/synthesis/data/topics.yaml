# domain → topic. `by` is the topic's own breakdown and `across` names entries of dimensions.yaml.
# `amount` adds up and `rate` does not; each is [name, unit, usual least, usual most]. "$" stands for any currency.
# `seasonal` topics swing with the months, `stages` allow a funnel, and `price` a candlestick chart.
Economy:
  Economic output: {by: {Sector: [Services, Manufacturing, Construction, Agriculture, Mining, Utilities, Public sector]}, across: [countries, europe, states], amount: [Value added, $, 2.e+10, 9.e+11], rate: [Profit share, "%", 18, 48]}
  Foreign trade: {by: {Product: [Machinery, Vehicles, Chemicals, Food, Fuels, Textiles, Metals, Electronics]}, across: [countries, europe], amount: [Exports, $, 2.e+9, 2.e+11], rate: [Average tariff, "%", 1, 14]}
  Household spending: {by: {Category: [Housing, Food, Transport, Leisure, Health, Clothing, Education]}, across: [europe, regions, ages], amount: [Household spending, $, 900, 14000], rate: [Inflation rate, "%", 0.5, 9]}
  Public finances: {by: {Tax: [Income tax, VAT, Corporate tax, Excise duties, Property tax, Customs]}, across: [europe, provinces], amount: [Tax revenue, $, 3.e+9, 2.e+11], rate: [Collection rate, "%", 72, 98]}
  Foreign investment: {by: {Industry: [Finance, Energy, Software, Logistics, Real estate, Pharma, Retail]}, across: [countries, world], amount: [Inward investment, $, 4.e+8, 4.e+10], rate: [Rate of return, "%", 2, 13]}
  Small business: {by: {Trade: [Retail, Catering, Building, Consulting, Transport, Crafts, Care]}, across: [regions, states], amount: [New businesses, "", 400, 24000], rate: [Five-year survival rate, "%", 28, 66]}
  Commodities: {by: {Metal: [Copper, Aluminium, Zinc, Nickel, Lead, Tin]}, across: [countries, world], amount: [Refined output, tonnes, 8.e+4, 4.e+6], rate: [Recycled content, "%", 12, 62], price: [Copper futures, $, 6000, 9800]}
Finance:
  Stock markets: {by: {Sector: [Technology, Banks, Health care, Energy, Industrials, Utilities, Telecoms]}, across: [countries, world], amount: [Market value, $, 4.e+10, 2.e+12], rate: [Dividend yield, "%", 0.8, 6], price: [Share price, $, 18, 420]}
  Bank lending: {by: {Loan type: [Mortgages, Car loans, Credit cards, Student loans, Business loans, Overdrafts]}, across: [regions, europe], amount: [Loans outstanding, $, 8.e+8, 9.e+10], rate: [Interest rate, "%", 2, 16], stages: [Enquiries, Applications, Credit checks, Offers, Loans paid out]}
  Insurance: {by: {Line: [Motor, Home, Life, Travel, Health, Liability, Marine]}, across: [companies, europe], amount: [Premiums written, $, 4.e+7, 3.e+9], rate: [Loss ratio, "%", 45, 92], stages: [Claims filed, Validated, Assessed, Approved, Paid]}
  Payments: {by: {Method: [Debit card, Credit card, Cash, Bank transfer, Mobile wallet, Direct debit]}, across: [europe, ages], amount: [Transactions, "", 2.e+7, 3.e+9], rate: [Average payment, $, 12, 140]}
  Investment funds: {by: {Asset class: [Equities, Bonds, Property, Cash, Commodities, Private equity]}, across: [companies, world], amount: [Assets under management, $, 2.e+9, 3.e+11], rate: [Annual fee, "%", 0.2, 1.9], price: [Fund unit price, $, 40, 180]}
  Venture capital: {by: {Field: [Fintech, Biotech, Climate, Robotics, Security, Gaming, Edtech]}, across: [cities, countries], amount: [Venture funding, $, 6.e+7, 6.e+9], rate: [Median stake sold, "%", 9, 28], stages: [Pitches, First meetings, Due diligence, Term sheets, Deals]}
  Currencies: {by: {Instrument: [Spot, Swaps, Forwards, Options, Futures]}, across: [cities], amount: [Daily turnover, $, 5.e+9, 6.e+11], rate: [Electronic share, "%", 35, 88], price: [Currency index, "", 88, 118]}
Business:
  Company revenue: {by: {Division: [Hardware, Software, Services, Licensing, Consulting, Support]}, across: [companies, world], amount: [Revenue, $, 2.e+7, 4.e+9], rate: [Operating margin, "%", 4, 34], price: [Share price, $, 25, 260]}
  Operating costs: {by: {Cost: [Salaries, Materials, Rent, Marketing, IT, Travel, R&D]}, across: [branches, companies], amount: [Operating costs, $, 9.e+4, 6.e+6], rate: [Budget used, "%", 58, 99]}
  Sales pipeline: {by: {Channel: [Direct, Partners, Online, Resellers, Telesales, Events]}, across: [regions, branches], amount: [Deals closed, "", 40, 900], rate: [Win rate, "%", 11, 44], stages: [Leads, Qualified, Demos, Proposals, Negotiation, Won]}
  Customer service: {by: {Channel: [Phone, Email, Live chat, Social media, Web form, In store]}, across: [branches, companies], amount: [Support requests, "", 300, 18000], rate: [Customer satisfaction, "%", 58, 96], stages: [Received, Assigned, Answered, Resolved, Rated]}
  Advertising: {by: {Medium: [Search, Social, Television, Radio, Print, Outdoor, Cinema]}, across: [countries, companies], amount: [Advertising spend, $, 2.e+7, 8.e+9], rate: [Ad recall, "%", 14, 62], stages: [Reached, Clicked, Signed up, Trialled, Subscribed]}
  Procurement: {by: {Category: [Packaging, Components, Freight, Energy, Software, Facilities]}, across: [plants, companies], amount: [Purchases, $, 2.e+5, 3.e+7], rate: [On-time delivery, "%", 74, 99]}
Retail:
  Online shopping: {by: {Category: [Fashion, Electronics, Groceries, Beauty, Furniture, Toys, Books]}, across: [europe, ages], amount: [Online sales, $, 8.e+7, 9.e+9], rate: [Return rate, "%", 3, 34], seasonal: true, stages: [Visits, Product views, Added to basket, Checkout, Orders]}
  Supermarkets: {by: {Aisle: [Fruit & veg, Dairy, Bakery, Meat, Frozen, Drinks, Household]}, across: [branches, regions], amount: [Store sales, $, 4.e+4, 9.e+5], rate: [Own-label share, "%", 18, 64], seasonal: true}
  Clothing: {by: {Line: [Coats, Dresses, Jeans, Knitwear, Shoes, Sportswear, Accessories]}, across: [branches, cities], amount: [Items sold, "", 600, 42000], rate: [Average price, $, 18, 130], seasonal: true}
  Consumer electronics: {by: {Device: [Phones, Laptops, Tablets, Televisions, Headphones, Watches, Consoles]}, across: [world, companies], amount: [Units shipped, "", 8.e+5, 9.e+7], rate: [Gross margin, "%", 9, 44]}
  Restaurants: {by: {Cuisine: [Italian, Chinese, Indian, Mexican, Japanese, Thai, Greek]}, across: [districts, cities], amount: [Bookings, "", 300, 12000], rate: [Average bill, $, 16, 68], seasonal: true}
  Car sales: {by: {Powertrain: [Petrol, Diesel, Hybrid, Plug-in hybrid, Electric]}, across: [europe, states], amount: [New car registrations, "", 9000, 7.e+5], rate: [Average price, $, 21000, 56000], stages: [Showroom visits, Test drives, Quotes, Orders, Deliveries]}
Energy:
  Power generation: {by: {Source: [Coal, Gas, Nuclear, Hydro, Wind, Solar, Biomass]}, across: [countries, europe], amount: [Electricity generated, TWh, 8, 320], rate: [Capacity factor, "%", 14, 88]}
  Renewables: {by: {Technology: [Onshore wind, Offshore wind, Rooftop solar, Solar farms, Hydro, Geothermal]}, across: [countries, states], amount: [Installed capacity, GW, 2, 90], rate: [Generation cost per MWh, $, 28, 140]}
  Oil and gas: {by: {Product: [Diesel, Petrol, Jet fuel, Fuel oil, LPG, Naphtha]}, across: [countries, world], amount: [Refinery output, barrels, 2.e+7, 9.e+8], rate: [Refining margin per barrel, $, 4, 28], price: [Crude oil price per barrel, $, 48, 110]}
  Home energy: {by: {Use: [Heating, Hot water, Cooking, Lighting, Appliances, Cooling]}, across: [europe, districts], amount: [Household energy use, kWh, 300, 7000], rate: [Saving potential, "%", 6, 42], seasonal: true}
  Electricity demand: {by: {Customer: [Homes, Industry, Offices, Transport, Farms, Data centres]}, across: [regions, provinces], amount: [Electricity demand, GWh, 300, 16000], rate: [Price per MWh, $, 60, 260], seasonal: true, price: [Wholesale power price per MWh, $, 45, 160]}
  Energy storage: {by: {Technology: [Lithium-ion, Pumped hydro, Flow battery, Compressed air, Thermal, Flywheel]}, across: [countries, states], amount: [Storage added, MWh, 80, 6000], rate: [Round-trip efficiency, "%", 55, 94]}
Environment:
  Greenhouse gases: {by: {Sector: [Power, Transport, Industry, Buildings, Agriculture, Waste]}, across: [countries, europe], amount: [Emissions, Mt CO₂e, 9, 480], rate: [Emissions covered by a price, "%", 6, 78]}
  Air quality: {by: {Location: [Roadside, City centre, Suburban, Industrial, Rural, Airport]}, across: [cities, districts], amount: [Pollution alerts, "", 20, 240], rate: [PM2.5 concentration, µg/m³, 6, 58], seasonal: true}
  Recycling: {by: {Material: [Paper, Glass, Plastic, Metal, Food waste, Textiles, Wood]}, across: [europe, districts], amount: [Waste collected, tonnes, 2000, 9.e+4], rate: [Recycling rate, "%", 16, 86], stages: [Discarded, Collected, Sorted, Reprocessed, Reused]}
  Forests: {by: {Forest type: [Conifer, Broadleaf, Mixed, Plantation, Wetland forest]}, across: [countries, provinces], amount: [Forest area, hectares, 2.e+5, 9.e+6], rate: [Protected share, "%", 6, 46]}
  Water use: {by: {User: [Irrigation, Households, Industry, Power plants, Livestock, Mining]}, across: [states, countries], amount: [Water withdrawn, m³, 3.e+7, 4.e+9], rate: [Leakage, "%", 7, 34], seasonal: true}
  Wildlife: {by: {Group: [Songbirds, Waders, Butterflies, Bats, Amphibians, Reptiles, Bees]}, across: [sites], amount: [Sightings, "", 60, 2600], rate: [Site occupancy, "%", 14, 88], seasonal: true}
Climate:
  Rainfall: {by: {Terrain: [Coast, Lowland, Upland, Valley, Plateau, Mountain]}, across: [sites, regions], amount: [Heavy rain events, "", 20, 160], rate: [Rainfall, mm, 25, 210], seasonal: true}
  Temperature: {by: {Surface: [Parkland, Woodland, Housing, Car parks, Waterfront, Rooftops]}, across: [cities, districts], amount: [Hours above 30 °C, "", 40, 700], rate: [Mean temperature, °C, 8, 29], seasonal: true}
  Natural disasters: {by: {Hazard: [Floods, Storms, Drought, Wildfires, Earthquakes, Landslides]}, across: [world, countries], amount: [Economic losses, $, 2.e+8, 4.e+10], rate: [Insured share, "%", 8, 62]}
  Oceans: {by: {Habitat: [Reef, Lagoon, Estuary, Shelf, Seagrass, Open sea]}, across: [world], amount: [Marine area surveyed, km², 200, 9000], rate: [Sea surface temperature, °C, 12, 29], seasonal: true}
  Wildfires: {by: {Cause: [Lightning, Arson, Campfires, Machinery, Power lines, Unknown]}, across: [states, provinces], amount: [Area burned, hectares, 900, 1.e+5], rate: [Time to containment, hours, 6, 90], seasonal: true}
  Wind: {by: {Direction: [North, North-east, East, South-east, South, South-west, West, North-west], ordered: true}, across: [sites], amount: [Hours of wind, "", 150, 1700], rate: [Mean wind speed, m/s, 2.5, 11], seasonal: true}
Health:
  Hospital care: {by: {Specialty: [Cardiology, Oncology, Orthopaedics, Paediatrics, Neurology, Maternity, Surgery]}, across: [hospitals, regions], amount: [Admissions, "", 500, 14000], rate: [Average stay, days, 2, 11], stages: [Referred, Assessed, Listed, Treated, Followed up]}
  Vaccination: {by: {Vaccine: [Measles, Polio, Hepatitis B, Influenza, HPV, Tetanus]}, across: [developing, europe], amount: [Doses given, "", 9.e+4, 6.e+6], rate: [Vaccination coverage, "%", 48, 98], stages: [Invited, Booked, First dose, Second dose, Booster]}
  Chronic disease: {by: {Condition: [Diabetes, Asthma, Hypertension, Arthritis, Depression, Heart disease]}, across: [states, ages, europe], amount: [Diagnosed patients, "", 3.e+4, 2.e+6], rate: [Prevalence, "%", 3, 27]}
  Health spending: {by: {Service: [Hospitals, Primary care, Medicines, Long-term care, Dental care, Prevention]}, across: [countries, europe], amount: [Health spending per person, $, 120, 2800], rate: [Out-of-pocket share, "%", 6, 48]}
  Infectious disease: {by: {Infection: [Influenza, Norovirus, RSV, Salmonella, Whooping cough, Measles]}, across: [regions, ages], amount: [Reported cases, "", 150, 16000], rate: [Test positivity, "%", 2, 26], seasonal: true}
  Clinical trials: {by: {Arm: [Placebo, Low dose, Medium dose, High dose, Combination], ordered: true}, across: [hospitals, labs], amount: [Participants, "", 40, 420], rate: [Response rate, "%", 14, 74], stages: [Screened, Eligible, Randomised, Treated, Completed]}
  Exercise: {by: {Activity: [Walking, Running, Cycling, Swimming, Gym, Yoga, Dance]}, across: [ages, europe], amount: [Weekly participants, "", 4.e+4, 3.e+6], rate: [Session length, minutes, 22, 75], seasonal: true}
Education:
  Higher education: {by: {Subject: [Business, Engineering, Medicine, Law, Arts, Science, Computing]}, across: [europe, states], amount: [Students enrolled, "", 4000, 2.e+5], rate: [Graduation rate, "%", 54, 93], stages: [Enquiries, Applications, Offers, Acceptances, Enrolments]}
  Exam results: {by: {Subject: [Maths, English, Biology, History, Physics, Geography, Art]}, across: [schools, regions], amount: [Exam entries, "", 40, 420], rate: [Average score, points, 48, 88]}
  School funding: {by: {Item: [Teachers, Support staff, Buildings, Materials, Meals, Transport]}, across: [states, schools], amount: [Spending per pupil, $, 250, 6500], rate: [Locally funded share, "%", 18, 68]}
  Online courses: {by: {Course: [Programming, Languages, Design, Marketing, Statistics, Music]}, across: [countries, ages], amount: [Learners, "", 3000, 4.e+5], rate: [Completion rate, "%", 8, 56], stages: [Registered, Started, Halfway, Finished, Certified]}
  Libraries: {by: {Collection: [Fiction, Non-fiction, Children's, E-books, Audiobooks, Magazines]}, across: [districts, branches], amount: [Library loans, "", 2000, 9.e+4], rate: [Loan length, days, 8, 27], seasonal: true}
  Teachers: {by: {Level: [Nursery, Primary, Lower secondary, Upper secondary, Vocational], ordered: true}, across: [europe, developing], amount: [Teachers employed, "", 6000, 2.e+5], rate: [Class size, pupils, 14, 36]}
Technology:
  Cloud computing: {by: {Service: [Compute, Storage, Databases, Networking, Analytics, Security]}, across: [companies, world], amount: [Cloud spending, $, 3.e+6, 9.e+8], rate: [Utilisation, "%", 28, 86], price: [Cloud sector index, "", 900, 2400]}
  Cybersecurity: {by: {Attack: [Phishing, Ransomware, Malware, DDoS, Insider, Stolen password]}, across: [countries, companies], amount: [Security incidents, "", 50, 5200], rate: [Time to detect, days, 4, 120], stages: [Alerts, Triaged, Investigated, Confirmed, Reported]}
  Software delivery: {by: {Component: [API, Web app, Mobile app, Database, Billing, Search]}, across: [teams], amount: [Issues closed, "", 25, 480], rate: [Test coverage, "%", 46, 95], stages: [Reported, Reproduced, Fixed, Reviewed, Released]}
  Machine learning: {by: {Task: [Translation, Summaries, Coding, Reasoning, Vision, Speech]}, across: [labs, companies], amount: [Training compute, GPU hours, 2000, 4.e+5], rate: [Accuracy, "%", 52, 95]}
  Broadband: {by: {Connection: [Fibre, Cable, DSL, Mobile, Satellite, Fixed wireless]}, across: [europe, countries], amount: [Subscriptions, "", 1.e+5, 1.e+7], rate: [Download speed, Mbit/s, 18, 340]}
  Web performance: {by: {Page: [Home, Search, Product, Basket, Account, Help]}, across: [world, cities], amount: [Page views, "", 3.e+4, 4.e+6], rate: [Response time, ms, 80, 720]}
  Semiconductors: {by: {Chip: [Logic, Memory, Analog, Sensors, Power, Optical]}, across: [world, companies], amount: [Chip sales, $, 8.e+8, 7.e+10], rate: [Wafer yield, "%", 68, 97], price: [Chip sector index, "", 1800, 4600]}
Transport:
  Public transport: {by: {Mode: [Bus, Metro, Tram, Suburban rail, Ferry, Bike share]}, across: [cities], amount: [Passenger journeys, "", 6.e+6, 7.e+8], rate: [Punctuality, "%", 72, 98], seasonal: true}
  Aviation: {by: {Route: [Domestic, Short-haul, Long-haul, Charter, Regional]}, across: [cities, countries], amount: [Air passengers, "", 6.e+5, 3.e+7], rate: [Load factor, "%", 64, 92], seasonal: true, price: [Jet fuel price per barrel, $, 70, 140]}
  Road safety: {by: {Road user: [Drivers, Passengers, Pedestrians, Cyclists, Motorcyclists]}, across: [europe, states, ages], amount: [Road casualties, "", 120, 7000], rate: [Seriously injured, "%", 8, 36]}
  Freight: {by: {Cargo: [Containers, Dry bulk, Liquid bulk, Vehicles, Timber, Chilled goods]}, across: [countries, europe], amount: [Freight handled, tonnes, 8.e+5, 8.e+7], rate: [Time in port, hours, 11, 70], price: [Freight rate index, "", 900, 3200]}
  Commuting: {by: {Mode: [Car, Bus, Train, Bicycle, On foot, Motorbike]}, across: [cities, districts], amount: [Commuters, "", 5000, 4.e+5], rate: [Commute time, minutes, 14, 58]}
  Parcel delivery: {by: {Service: [Standard, Next day, Same day, Locker, International]}, across: [branches, companies], amount: [Parcels delivered, "", 2.e+4, 2.e+6], rate: [First-attempt success, "%", 78, 99], seasonal: true}
Agriculture:
  Cereals: {by: {Crop: [Wheat, Maize, Rice, Barley, Oats, Sorghum, Rye]}, across: [countries, developing], amount: [Harvest, tonnes, 4.e+5, 4.e+7], rate: [Yield, t/ha, 1.8, 9], price: [Wheat futures per tonne, $, 170, 340]}
  Livestock: {by: {Animal: [Cattle, Pigs, Sheep, Goats, Poultry]}, across: [europe, provinces], amount: [Meat production, tonnes, 2.e+4, 2.e+6], rate: [Organic share, "%", 2, 22]}
  Fisheries: {by: {Species: [Cod, Herring, Mackerel, Tuna, Salmon, Shrimp, Sardine]}, across: [countries, europe], amount: [Fish landed, tonnes, 3000, 2.e+5], rate: [Quota used, "%", 52, 99], seasonal: true}
  Fruit growing: {by: {Fruit: [Apples, Pears, Grapes, Cherries, Plums, Peaches, Berries]}, across: [states, europe], amount: [Orchard area, hectares, 800, 6.e+4], rate: [Farm price per kg, $, 0.5, 4.2]}
  Field trials: {by: {Treatment: [Control, Compost, Manure, Nitrogen, Biochar, Cover crop]}, across: [sites], amount: [Biomass harvested, kg, 120, 900], rate: [Plant height, cm, 42, 118]}
  Coffee and cocoa: {by: {Product: [Arabica, Robusta, Cocoa beans, Cocoa butter, Instant coffee]}, across: [developing], amount: [Export earnings, $, 9.e+6, 8.e+8], rate: [Certified share, "%", 8, 54], price: [Coffee futures per tonne, $, 2400, 5200]}
Population:
  Age structure: {by: {Age: [0–9, 10–19, 20–29, 30–39, 40–49, 50–59, 60–69, 70+], ordered: true}, across: [europe, states], amount: [Population, "", 5.e+5, 5.e+6], rate: [Living in cities, "%", 48, 88]}
  Migration: {by: {Reason: [Work, Study, Family, Asylum, Retirement]}, across: [countries, europe], amount: [Arrivals, "", 4000, 2.e+5], rate: [Approval rate, "%", 34, 94], stages: [Applications, Admissible, Interviewed, Approved, Settled]}
  Births: {by: {Mother's age: [Under 20, 20–24, 25–29, 30–34, 35–39, 40+], ordered: true}, across: [europe, provinces], amount: [Live births, "", 3000, 1.e+5], rate: [Caesarean rate, "%", 14, 42]}
  Households: {by: {Household: [One person, Couple, Couple with children, Lone parent, Shared]}, across: [regions, cities], amount: [Households, "", 4.e+4, 9.e+5], rate: [Home ownership, "%", 28, 82]}
  Urban growth: {by: {Settlement: [Large cities, Small cities, Towns, Suburbs, Villages]}, across: [developing, world], amount: [Residents, "", 9.e+5, 4.e+7], rate: [Median age, years, 19, 44]}
  Languages: {by: {Language: [Spanish, Mandarin, Arabic, French, Hindi, Polish, Portuguese]}, across: [cities, states], amount: [Speakers, "", 8000, 6.e+5], rate: [Spoken at home, "%", 32, 88]}
Labour:
  Employment: {by: {Industry: [Health care, Retail, Manufacturing, Education, Construction, Hospitality, Finance]}, across: [states, europe], amount: [People employed, "", 6.e+4, 2.e+6], rate: [Part-time share, "%", 7, 42]}
  Wages: {by: {Occupation: [Nurses, Teachers, Engineers, Drivers, Cooks, Electricians, Clerks]}, across: [cities, states], amount: [Wage bill, $, 2.e+8, 9.e+9], rate: [Median salary, $, 26000, 92000]}
  Unemployment: {by: {Education: [No diploma, High school, Vocational, Bachelor's, Postgraduate], ordered: true}, across: [europe, regions], amount: [Jobseekers, "", 9000, 4.e+5], rate: [Unemployment rate, "%", 2.5, 14], seasonal: true}
  Recruitment: {by: {Source: [Job boards, Referrals, Agencies, Careers page, Campus, Internal]}, across: [companies, branches], amount: [New hires, "", 20, 380], rate: [Time to hire, days, 18, 64], stages: [Applicants, Screened, Interviewed, Offered, Hired]}
  Remote work: {by: {Function: [Engineering, Sales, Finance, Legal, Design, Operations, HR]}, across: [companies, cities], amount: [Remote employees, "", 40, 2400], rate: [Days worked from home, "%", 12, 74]}
  Workplace safety: {by: {Cause: [Slips, Lifting, Falls, Machinery, Vehicles, Chemicals]}, across: [plants, regions], amount: [Workplace injuries, "", 15, 320], rate: [Absence per injury, days, 4, 32]}
Housing:
  House prices: {by: {Property: [Detached, Semi-detached, Terraced, Flats, Bungalows]}, across: [regions, branches], amount: [Homes sold, "", 600, 22000], rate: [Average house price, $, 1.6e+5, 6.4e+5], seasonal: true, stages: [Listing views, Viewings, Offers, Surveys, Completions]}
  Rents: {by: {Size: [Studio, 1 bedroom, 2 bedrooms, 3 bedrooms, 4+ bedrooms], ordered: true}, across: [cities, districts], amount: [Rental listings, "", 200, 9000], rate: [Monthly rent, $, 620, 2900]}
  Construction: {by: {Building: [Housing, Offices, Warehouses, Schools, Shops, Hotels]}, across: [states, cities], amount: [Floor space completed, m², 3.e+4, 2.e+6], rate: [Build time, months, 8, 30]}
  Commercial property: {by: {Use: [Offices, Retail, Logistics, Hotels, Laboratories]}, across: [cities], amount: [Property investment, $, 1.e+8, 7.e+9], rate: [Vacancy rate, "%", 3, 21], price: [Property trust price, $, 14, 90]}
  Renovation: {by: {Measure: [Insulation, Heat pumps, Windows, Solar panels, Boilers, Roofing]}, across: [regions, europe], amount: [Renovation grants, "", 700, 4.e+4], rate: [Payback time, years, 4, 19]}
  Social housing: {by: {Applicant: [Families, Single adults, Older people, Young people, Couples]}, across: [districts, branches], amount: [Households on waiting list, "", 150, 4200], rate: [Average wait, months, 6, 48]}
Society:
  Elections: {by: {Party: [Social Democrats, Conservatives, Liberals, Greens, Centre, Independents]}, across: [regions, districts, ages], amount: [Votes, "", 9000, 6.e+5], rate: [Voter loyalty, "%", 42, 86]}
  Public trust: {by: {Institution: [Courts, Police, Parliament, Press, Banks, Scientists, Army]}, across: [europe, ages], amount: [Complaints received, "", 200, 9000], rate: [Public trust, "%", 18, 84]}
  Crime: {by: {Offence: [Theft, Burglary, Fraud, Assault, Vandalism, Drug offences]}, across: [districts, cities], amount: [Recorded offences, "", 300, 19000], rate: [Clearance rate, "%", 9, 62], stages: [Reported, Investigated, Charged, Tried, Convicted]}
  Charitable giving: {by: {Cause: [Health, Children, Animals, Disaster relief, Arts, Environment]}, across: [ages, regions], amount: [Donations, $, 2.e+6, 2.e+8], rate: [Average gift, $, 14, 120], seasonal: true}
  Development aid: {by: {Purpose: [Health, Education, Water, Roads, Farming, Emergency]}, across: [developing], amount: [Aid received, $, 9.e+6, 6.e+8], rate: [Projects on schedule, "%", 44, 92]}
  City budgets: {by: {Service: [Schools, Social care, Roads, Policing, Parks, Waste, Culture]}, across: [branches, cities], amount: [City spending, $, 6.e+6, 4.e+8], rate: [Resident satisfaction, "%", 38, 88]}
Media:
  Streaming: {by: {Genre: [Drama, Comedy, Documentary, Reality, Animation, Thriller, Sport]}, across: [countries, ages], amount: [Hours streamed, "", 3.e+6, 4.e+8], rate: [Completion rate, "%", 34, 86], stages: [Visitors, Free trials, First payment, Renewed, Annual plan]}
  Cinema: {by: {Genre: [Action, Comedy, Drama, Horror, Family, Sci-fi]}, across: [countries, europe], amount: [Box office, $, 9.e+6, 9.e+8], rate: [Seats filled, "%", 14, 58], seasonal: true}
  Music: {by: {Format: [Streaming, Vinyl, CD, Downloads, Licensing, Live]}, across: [countries, world], amount: [Music revenue, $, 2.e+7, 2.e+9], rate: [Artist share, "%", 11, 56]}
  Video games: {by: {Platform: [Mobile, Console, PC, Handheld, Cloud, VR]}, across: [world, ages], amount: [Active players, "", 8.e+5, 9.e+7], rate: [Weekly play time, hours, 2, 14], stages: [Installs, Finished tutorial, Day 7, Day 30, Paying]}
  News: {by: {Source: [Television, News sites, Social media, Radio, Print, Podcasts]}, across: [ages, europe], amount: [Weekly audience, "", 3.e+5, 2.e+7], rate: [Trust in news, "%", 22, 72]}
  Book publishing: {by: {Genre: [Crime, Romance, Biography, Cookery, Fantasy, History, Poetry]}, across: [europe, companies], amount: [Books sold, "", 6.e+4, 5.e+6], rate: [E-book share, "%", 6, 46], seasonal: true}
Leisure:
  Tourism: {by: {Purpose: [Holiday, Business, Visiting family, Study, Events]}, across: [countries, cities], amount: [Visitors, "", 2.e+5, 1.e+7], rate: [Length of stay, nights, 2, 12], seasonal: true}
  Hotels: {by: {Class: [Hostel, Budget, Midscale, Upscale, Luxury], ordered: true}, across: [cities, regions], amount: [Overnight stays, "", 9.e+4, 4.e+6], rate: [Occupancy, "%", 46, 91], seasonal: true, stages: [Searches, Room views, Reservations, Check-ins, Reviews]}
  Football: {by: {Play: [Open play, Corners, Free kicks, Penalties, Counter-attacks]}, across: [teams], amount: [Shots, "", 20, 260], rate: [Shots on target, "%", 24, 68]}
  Sports clubs: {by: {Sport: [Football, Tennis, Swimming, Athletics, Basketball, Golf, Rowing]}, across: [regions, europe], amount: [Club members, "", 4000, 3.e+5], rate: [Female members, "%", 16, 58]}
  Museums: {by: {Museum: [Art, History, Science, Natural history, Maritime, Design]}, across: [cities], amount: [Museum visits, "", 6.e+4, 2.e+6], rate: [Ticket price, $, 6, 26], seasonal: true}
  National parks: {by: {Activity: [Hiking, Camping, Climbing, Fishing, Kayaking, Skiing]}, across: [sites, states], amount: [Permits issued, "", 500, 3.e+4], rate: [Trip length, hours, 3, 30], seasonal: true}
Industry:
  Manufacturing: {by: {Product: [Pumps, Valves, Motors, Gearboxes, Bearings, Compressors]}, across: [plants], amount: [Units produced, "", 2000, 9.e+4], rate: [Equipment effectiveness, "%", 56, 92]}
  Quality control: {by: {Defect: [Scratches, Dents, Misalignment, Cracks, Wrong label, Leaks, Missing part]}, across: [plants], amount: [Defects found, "", 20, 640], rate: [Reworked, "%", 22, 84], stages: [Built, Inspected, Passed, Packed, Shipped]}
  Steel: {by: {Product: [Sheet, Plate, Rebar, Wire, Tube, Sections]}, across: [countries, plants], amount: [Steel output, tonnes, 2.e+5, 2.e+7], rate: [Capacity used, "%", 58, 93], price: [Steel price per tonne, $, 480, 1100]}
  Mining: {by: {Mineral: [Iron ore, Bauxite, Copper ore, Phosphate, Potash, Salt]}, across: [countries, provinces], amount: [Mine output, tonnes, 6.e+5, 7.e+7], rate: [Recovery rate, "%", 62, 94], price: [Gold price per ounce, $, 1500, 2600]}
  Maintenance: {by: {Cause: [Changeover, Breakdown, Cleaning, No material, Inspection, Power cut]}, across: [plants], amount: [Downtime, hours, 20, 420], rate: [Time to restart, minutes, 12, 140]}
  Warehousing: {by: {Zone: [Receiving, Bulk storage, Picking, Packing, Returns, Dispatch]}, across: [branches, plants], amount: [Pallets moved, "", 800, 26000], rate: [Space used, "%", 54, 96], seasonal: true}
Science:
  Research funding: {by: {Field: [Life sciences, Physics, Engineering, Chemistry, Computing, Humanities]}, across: [europe, countries], amount: [Research grants, $, 2.e+7, 1.e+9], rate: [Success rate, "%", 9, 36], stages: [Outlines, Full proposals, Reviewed, Shortlisted, Funded]}
  Publications: {by: {Field: [Medicine, Biology, Physics, Materials, Mathematics, Economics]}, across: [countries, labs], amount: [Papers published, "", 300, 4.e+4], rate: [Open access share, "%", 24, 82], stages: [Submitted, Sent for review, Revised, Accepted, Cited]}
  Cell biology: {by: {Strain: [Wild type, Knockout, Rescue, Mutant A, Mutant B, Vector only]}, across: [labs], amount: [Colonies counted, "", 40, 520], rate: [Cell viability, "%", 34, 97]}
  Materials: {by: {Material: [Steel, Aluminium, Titanium, Brass, Carbon fibre, Magnesium]}, across: [labs, plants], amount: [Specimens tested, "", 30, 360], rate: [Tensile strength, MPa, 180, 960]}
  Chemistry: {by: {Catalyst: [Pd/C, Pt, Ni, Ru, Cu, Zeolite]}, across: [labs], amount: [Product recovered, g, 20, 380], rate: [Reaction yield, "%", 28, 95]}
  Spaceflight: {by: {Mission: [Communications, Earth observation, Navigation, Science, Technology tests]}, across: [world, companies], amount: [Satellites launched, "", 15, 260], rate: [Design life, years, 3, 15]}
  Patents: {by: {Field: [Computing, Medical devices, Batteries, Telecoms, Vehicles, Biotech]}, across: [countries, companies], amount: [Patent applications, "", 300, 24000], rate: [Grant rate, "%", 38, 78]}
