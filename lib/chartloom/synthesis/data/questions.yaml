# $what is the measure, $series " for NAME" where a chart has several, $at "in 2020" or "for France", and $a and $b
# two categories.
value:
  - What is the value of $what$series $at?
  - What value does the chart give for $what$series $at?
  - Read off $what$series $at.
maximum:
  - What is the highest value of $what$series?
  - What is the largest value that $what reaches$series?
minimum:
  - What is the lowest value of $what$series?
  - What is the smallest value that $what takes$series?
# An archive's axis titles are not verified as its values are, so these do without them.
point:
  - What is the value$series $at?
  - What value does the chart show$series $at?
highest:
  - What is the highest value$series?
  - What is the largest value that the chart shows$series?
lowest:
  - What is the lowest value$series?
  - What is the smallest value that the chart shows$series?
where highest:
  - Which category has the highest value$series?
  - Where does the value$series peak?
where lowest:
  - Which category has the lowest value$series?
  - Where is the value$series at its lowest?
larger:
  - Which has the higher value$series, $a or $b?
  - Is the value$series greater for $a or for $b?
leading series:
  - Which series has the highest value $at?
  - Which legend entry is the largest $at?
difference:
  - What is the difference between the values of $a and $b$series?
  - By how much do $a and $b differ$series?
sum:
  - What is the sum of the values of $a and $b$series?
  - What do $a and $b add up to$series?
range:
  - What is the difference between the highest and the lowest value$series?
