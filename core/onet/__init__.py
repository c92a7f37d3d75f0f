"""O*NET, the US Department of Labor's database of occupations: reference data for every community."""

ATTRIBUTION = (
    "This includes information from the O*NET Database by the U.S. Department of Labor, Employment and "
    "Training Administration (USDOL/ETA), used under the CC BY 4.0 license. O*NET® is a trademark of "
    "USDOL/ETA. Kith has modified some of this information; USDOL/ETA has not approved, endorsed or tested "
    "these modifications."
)
