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
where highest:
  - Which $category has the highest value$series?
  - For which $category is $what highest$series?
where lowest:
  - Which $category has the lowest value$series?
  - For which $category is $what lowest$series?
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
