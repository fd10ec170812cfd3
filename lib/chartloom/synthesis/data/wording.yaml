# $what is the measure, $by the breakdown, $where and $when the scope; $What and $By start with a capital.
# A title is used only where each of its fields is known.
titles:
  - $What by $by
  - $What by $by, $when
  - $What by $by in $year
  - $What by $by ($when)
  - "$where: $what by $by"
  - $What by $by, $where, $when
  - $What, $when
  - "$where: $what, $when"
  - $What – $where
  - Trends in $what, $period
  - $What over time, $period
  - Figure $number. $What by $by
  - "Figure $number: $What, $when"
  - Chart $number. $What, $where
  - "Highest $what: $leader"
  - $Moved in $what since $start
notes:
  - "Source: National statistics office"
  - "Source: Annual reports"
  - "Source: Industry survey, $year"
  - "Source: Authors' calculations"
  - "Source: Administrative records; own analysis"
  - "Note: Figures are rounded."
  - "Note: The latest figures are provisional."
  - "Data: $topic monitor, $year"
  - "Source: $topic statistics, $year edition"
spans: [Recession, Reform period, Pilot, New rules, Transition, Estimated]
