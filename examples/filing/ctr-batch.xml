<?xml version="1.0" encoding="UTF-8"?>
<fc2:EFilingBatchXML ActivityCount="3" PartyCount="18"
    TotalAmount="35116" xmlns:fc2="www.fincen.gov/base"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="www.fincen.gov/base https://www.fincen.gov/sites/default/files/schema/base/EFL_CTRXBatchSchema.xsd">
  <fc2:FormTypeCode>CTRX</fc2:FormTypeCode>
  <fc2:Activity SeqNum="1">
    <fc2:FilingDateText>20260930</fc2:FilingDateText>
    <fc2:ActivityAssociation SeqNum="2">
      <fc2:CorrectsAmendsPriorReportIndicator></fc2:CorrectsAmendsPriorReportIndicator>
      <fc2:FinCENDirectBackFileIndicator></fc2:FinCENDirectBackFileIndicator>
      <fc2:InitialReportIndicator>Y</fc2:InitialReportIndicator>
    </fc2:ActivityAssociation>
    <fc2:Party SeqNum="3">
      <fc2:ActivityPartyTypeCode>35</fc2:ActivityPartyTypeCode>
      <fc2:PartyName SeqNum="4">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
      <fc2:Address SeqNum="5">
        <fc2:RawCityText>Sparks</fc2:RawCityText>
        <fc2:RawCountryCodeText>US</fc2:RawCountryCodeText>
        <fc2:RawStateCodeText>NV</fc2:RawStateCodeText>
        <fc2:RawStreetAddress1Text>1 Example Way</fc2:RawStreetAddress1Text>
        <fc2:RawZIPCode>89431</fc2:RawZIPCode>
      </fc2:Address>
      <fc2:PhoneNumber SeqNum="6">
        <fc2:PhoneNumberText>7755550142</fc2:PhoneNumberText>
      </fc2:PhoneNumber>
      <fc2:PartyIdentification SeqNum="7">
        <fc2:PartyIdentificationNumberText>880461735</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>4</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:PartyIdentification SeqNum="8">
        <fc2:PartyIdentificationNumberText>PEXA4821</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>28</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
    </fc2:Party>
    <fc2:Party SeqNum="9">
      <fc2:ActivityPartyTypeCode>37</fc2:ActivityPartyTypeCode>
      <fc2:PartyName SeqNum="10">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
    </fc2:Party>
    <fc2:Party SeqNum="11">
      <fc2:ActivityPartyTypeCode>30</fc2:ActivityPartyTypeCode>
      <fc2:PrimaryRegulatorTypeCode>7</fc2:PrimaryRegulatorTypeCode>
      <fc2:PartyName SeqNum="12">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
      <fc2:Address SeqNum="13">
        <fc2:RawCityText>Sparks</fc2:RawCityText>
        <fc2:RawCountryCodeText>US</fc2:RawCountryCodeText>
        <fc2:RawStateCodeText>NV</fc2:RawStateCodeText>
        <fc2:RawStreetAddress1Text>1 Example Way</fc2:RawStreetAddress1Text>
        <fc2:RawZIPCode>89431</fc2:RawZIPCode>
      </fc2:Address>
      <fc2:PartyIdentification SeqNum="14">
        <fc2:PartyIdentificationNumberText>880461735</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>2</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:OrganizationClassificationTypeSubtype SeqNum="15">
        <fc2:OrganizationSubtypeID>101</fc2:OrganizationSubtypeID>
        <fc2:OrganizationTypeID>1</fc2:OrganizationTypeID>
      </fc2:OrganizationClassificationTypeSubtype>
    </fc2:Party>
    <fc2:Party SeqNum="16">
      <fc2:ActivityPartyTypeCode>8</fc2:ActivityPartyTypeCode>
      <fc2:PartyName SeqNum="17">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
      <fc2:PhoneNumber SeqNum="18">
        <fc2:PhoneNumberText>7755550142</fc2:PhoneNumberText>
      </fc2:PhoneNumber>
    </fc2:Party>
    <fc2:Party SeqNum="19">
      <fc2:ActivityPartyTypeCode>34</fc2:ActivityPartyTypeCode>
      <fc2:IndividualEntityCashInAmountText>12266</fc2:IndividualEntityCashInAmountText>
      <fc2:PrimaryRegulatorTypeCode>7</fc2:PrimaryRegulatorTypeCode>
      <fc2:PartyName SeqNum="20">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
      <fc2:Address SeqNum="21">
        <fc2:RawCityText>Sparks</fc2:RawCityText>
        <fc2:RawCountryCodeText>US</fc2:RawCountryCodeText>
        <fc2:RawStateCodeText>NV</fc2:RawStateCodeText>
        <fc2:RawStreetAddress1Text>1 Example Way</fc2:RawStreetAddress1Text>
        <fc2:RawZIPCode>89431</fc2:RawZIPCode>
      </fc2:Address>
      <fc2:PartyIdentification SeqNum="22">
        <fc2:PartyIdentificationNumberText>880461735</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>2</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:OrganizationClassificationTypeSubtype SeqNum="23">
        <fc2:OrganizationSubtypeID>101</fc2:OrganizationSubtypeID>
        <fc2:OrganizationTypeID>1</fc2:OrganizationTypeID>
      </fc2:OrganizationClassificationTypeSubtype>
    </fc2:Party>
    <fc2:Party SeqNum="24">
      <fc2:ActivityPartyTypeCode>50</fc2:ActivityPartyTypeCode>
      <fc2:IndividualBirthDateText>19710324</fc2:IndividualBirthDateText>
      <fc2:IndividualEntityCashInAmountText>12266</fc2:IndividualEntityCashInAmountText>
      <fc2:MultipleTransactionsPersonsIndividualsIndicator>Y</fc2:MultipleTransactionsPersonsIndividualsIndicator>
      <fc2:UnknownGenderIndicator>Y</fc2:UnknownGenderIndicator>
      <fc2:PartyName SeqNum="25">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawEntityIndividualLastName>Halloway</fc2:RawEntityIndividualLastName>
        <fc2:RawIndividualFirstName>Ines</fc2:RawIndividualFirstName>
      </fc2:PartyName>
      <fc2:Address SeqNum="26">
        <fc2:RawCityText>Sparks</fc2:RawCityText>
        <fc2:RawCountryCodeText>US</fc2:RawCountryCodeText>
        <fc2:RawStateCodeText>NV</fc2:RawStateCodeText>
        <fc2:RawStreetAddress1Text>18 Tern Lane</fc2:RawStreetAddress1Text>
        <fc2:RawZIPCode>89431</fc2:RawZIPCode>
      </fc2:Address>
      <fc2:PartyIdentification SeqNum="27">
        <fc2:PartyIdentificationNumberText>900317046</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>1</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:PartyIdentification SeqNum="28">
        <fc2:OtherIssuerCountryText>US</fc2:OtherIssuerCountryText>
        <fc2:OtherIssuerStateText>NV</fc2:OtherIssuerStateText>
        <fc2:PartyIdentificationNumberText>D4410927</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>5</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:Account SeqNum="29">
        <fc2:AccountNumberText>P1042</fc2:AccountNumberText>
        <fc2:PartyAccountAssociation SeqNum="30">
          <fc2:PartyAccountAssociationTypeCode>8</fc2:PartyAccountAssociationTypeCode>
        </fc2:PartyAccountAssociation>
      </fc2:Account>
    </fc2:Party>
    <fc2:CurrencyTransactionActivity SeqNum="31">
      <fc2:AggregateTransactionIndicator></fc2:AggregateTransactionIndicator>
      <fc2:ArmoredCarServiceIndicator></fc2:ArmoredCarServiceIndicator>
      <fc2:ATMIndicator></fc2:ATMIndicator>
      <fc2:MailDepositShipmentIndicator></fc2:MailDepositShipmentIndicator>
      <fc2:NightDepositIndicator></fc2:NightDepositIndicator>
      <fc2:SharedBranchingIndicator></fc2:SharedBranchingIndicator>
      <fc2:TotalCashInReceiveAmountText>12266</fc2:TotalCashInReceiveAmountText>
      <fc2:TotalCashOutAmountText></fc2:TotalCashOutAmountText>
      <fc2:TransactionDateText>20260918</fc2:TransactionDateText>
      <fc2:CurrencyTransactionActivityDetail SeqNum="32">
        <fc2:CurrencyTransactionActivityDetailTypeCode>55</fc2:CurrencyTransactionActivityDetailTypeCode>
        <fc2:DetailTransactionAmountText>8000</fc2:DetailTransactionAmountText>
        <fc2:OtherCurrencyTransactionActivityDetailText></fc2:OtherCurrencyTransactionActivityDetailText>
        <fc2:OtherForeignCurrencyCountryText></fc2:OtherForeignCurrencyCountryText>
      </fc2:CurrencyTransactionActivityDetail>
      <fc2:CurrencyTransactionActivityDetail SeqNum="33">
        <fc2:CurrencyTransactionActivityDetailTypeCode>18</fc2:CurrencyTransactionActivityDetailTypeCode>
        <fc2:DetailTransactionAmountText>4266</fc2:DetailTransactionAmountText>
        <fc2:OtherCurrencyTransactionActivityDetailText></fc2:OtherCurrencyTransactionActivityDetailText>
        <fc2:OtherForeignCurrencyCountryText></fc2:OtherForeignCurrencyCountryText>
      </fc2:CurrencyTransactionActivityDetail>
    </fc2:CurrencyTransactionActivity>
  </fc2:Activity>
  <fc2:Activity SeqNum="34">
    <fc2:FilingDateText>20260930</fc2:FilingDateText>
    <fc2:ActivityAssociation SeqNum="35">
      <fc2:CorrectsAmendsPriorReportIndicator></fc2:CorrectsAmendsPriorReportIndicator>
      <fc2:FinCENDirectBackFileIndicator></fc2:FinCENDirectBackFileIndicator>
      <fc2:InitialReportIndicator>Y</fc2:InitialReportIndicator>
    </fc2:ActivityAssociation>
    <fc2:Party SeqNum="36">
      <fc2:ActivityPartyTypeCode>35</fc2:ActivityPartyTypeCode>
      <fc2:PartyName SeqNum="37">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
      <fc2:Address SeqNum="38">
        <fc2:RawCityText>Sparks</fc2:RawCityText>
        <fc2:RawCountryCodeText>US</fc2:RawCountryCodeText>
        <fc2:RawStateCodeText>NV</fc2:RawStateCodeText>
        <fc2:RawStreetAddress1Text>1 Example Way</fc2:RawStreetAddress1Text>
        <fc2:RawZIPCode>89431</fc2:RawZIPCode>
      </fc2:Address>
      <fc2:PhoneNumber SeqNum="39">
        <fc2:PhoneNumberText>7755550142</fc2:PhoneNumberText>
      </fc2:PhoneNumber>
      <fc2:PartyIdentification SeqNum="40">
        <fc2:PartyIdentificationNumberText>880461735</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>4</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:PartyIdentification SeqNum="41">
        <fc2:PartyIdentificationNumberText>PEXA4821</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>28</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
    </fc2:Party>
    <fc2:Party SeqNum="42">
      <fc2:ActivityPartyTypeCode>37</fc2:ActivityPartyTypeCode>
      <fc2:PartyName SeqNum="43">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
    </fc2:Party>
    <fc2:Party SeqNum="44">
      <fc2:ActivityPartyTypeCode>30</fc2:ActivityPartyTypeCode>
      <fc2:PrimaryRegulatorTypeCode>7</fc2:PrimaryRegulatorTypeCode>
      <fc2:PartyName SeqNum="45">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
      <fc2:Address SeqNum="46">
        <fc2:RawCityText>Sparks</fc2:RawCityText>
        <fc2:RawCountryCodeText>US</fc2:RawCountryCodeText>
        <fc2:RawStateCodeText>NV</fc2:RawStateCodeText>
        <fc2:RawStreetAddress1Text>1 Example Way</fc2:RawStreetAddress1Text>
        <fc2:RawZIPCode>89431</fc2:RawZIPCode>
      </fc2:Address>
      <fc2:PartyIdentification SeqNum="47">
        <fc2:PartyIdentificationNumberText>880461735</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>2</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:OrganizationClassificationTypeSubtype SeqNum="48">
        <fc2:OrganizationSubtypeID>101</fc2:OrganizationSubtypeID>
        <fc2:OrganizationTypeID>1</fc2:OrganizationTypeID>
      </fc2:OrganizationClassificationTypeSubtype>
    </fc2:Party>
    <fc2:Party SeqNum="49">
      <fc2:ActivityPartyTypeCode>8</fc2:ActivityPartyTypeCode>
      <fc2:PartyName SeqNum="50">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
      <fc2:PhoneNumber SeqNum="51">
        <fc2:PhoneNumberText>7755550142</fc2:PhoneNumberText>
      </fc2:PhoneNumber>
    </fc2:Party>
    <fc2:Party SeqNum="52">
      <fc2:ActivityPartyTypeCode>34</fc2:ActivityPartyTypeCode>
      <fc2:IndividualEntityCashOutAmountText>11350</fc2:IndividualEntityCashOutAmountText>
      <fc2:PrimaryRegulatorTypeCode>7</fc2:PrimaryRegulatorTypeCode>
      <fc2:PartyName SeqNum="53">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
      <fc2:Address SeqNum="54">
        <fc2:RawCityText>Sparks</fc2:RawCityText>
        <fc2:RawCountryCodeText>US</fc2:RawCountryCodeText>
        <fc2:RawStateCodeText>NV</fc2:RawStateCodeText>
        <fc2:RawStreetAddress1Text>1 Example Way</fc2:RawStreetAddress1Text>
        <fc2:RawZIPCode>89431</fc2:RawZIPCode>
      </fc2:Address>
      <fc2:PartyIdentification SeqNum="55">
        <fc2:PartyIdentificationNumberText>880461735</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>2</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:OrganizationClassificationTypeSubtype SeqNum="56">
        <fc2:OrganizationSubtypeID>101</fc2:OrganizationSubtypeID>
        <fc2:OrganizationTypeID>1</fc2:OrganizationTypeID>
      </fc2:OrganizationClassificationTypeSubtype>
    </fc2:Party>
    <fc2:Party SeqNum="57">
      <fc2:ActivityPartyTypeCode>50</fc2:ActivityPartyTypeCode>
      <fc2:IndividualBirthDateText>19841117</fc2:IndividualBirthDateText>
      <fc2:IndividualEntityCashOutAmountText>11350</fc2:IndividualEntityCashOutAmountText>
      <fc2:MultipleTransactionsPersonsIndividualsIndicator>Y</fc2:MultipleTransactionsPersonsIndividualsIndicator>
      <fc2:UnknownGenderIndicator>Y</fc2:UnknownGenderIndicator>
      <fc2:PartyName SeqNum="58">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawEntityIndividualLastName>Brightwell</fc2:RawEntityIndividualLastName>
        <fc2:RawIndividualFirstName>Tomas</fc2:RawIndividualFirstName>
      </fc2:PartyName>
      <fc2:Address SeqNum="59">
        <fc2:RawCityText>Sparks</fc2:RawCityText>
        <fc2:RawCountryCodeText>US</fc2:RawCountryCodeText>
        <fc2:RawStateCodeText>NV</fc2:RawStateCodeText>
        <fc2:RawStreetAddress1Text>7 Quarry Road</fc2:RawStreetAddress1Text>
        <fc2:RawZIPCode>89431</fc2:RawZIPCode>
      </fc2:Address>
      <fc2:PartyIdentification SeqNum="60">
        <fc2:PartyIdentificationNumberText>900642815</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>1</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:PartyIdentification SeqNum="61">
        <fc2:OtherIssuerCountryText>US</fc2:OtherIssuerCountryText>
        <fc2:OtherIssuerStateText>NV</fc2:OtherIssuerStateText>
        <fc2:PartyIdentificationNumberText>D5528310</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>5</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
    </fc2:Party>
    <fc2:CurrencyTransactionActivity SeqNum="62">
      <fc2:AggregateTransactionIndicator></fc2:AggregateTransactionIndicator>
      <fc2:ArmoredCarServiceIndicator></fc2:ArmoredCarServiceIndicator>
      <fc2:ATMIndicator></fc2:ATMIndicator>
      <fc2:MailDepositShipmentIndicator></fc2:MailDepositShipmentIndicator>
      <fc2:NightDepositIndicator></fc2:NightDepositIndicator>
      <fc2:SharedBranchingIndicator></fc2:SharedBranchingIndicator>
      <fc2:TotalCashInReceiveAmountText></fc2:TotalCashInReceiveAmountText>
      <fc2:TotalCashOutAmountText>11350</fc2:TotalCashOutAmountText>
      <fc2:TransactionDateText>20260918</fc2:TransactionDateText>
      <fc2:CurrencyTransactionActivityDetail SeqNum="63">
        <fc2:CurrencyTransactionActivityDetailTypeCode>28</fc2:CurrencyTransactionActivityDetailTypeCode>
        <fc2:DetailTransactionAmountText>11350</fc2:DetailTransactionAmountText>
        <fc2:OtherCurrencyTransactionActivityDetailText></fc2:OtherCurrencyTransactionActivityDetailText>
        <fc2:OtherForeignCurrencyCountryText></fc2:OtherForeignCurrencyCountryText>
      </fc2:CurrencyTransactionActivityDetail>
    </fc2:CurrencyTransactionActivity>
  </fc2:Activity>
  <fc2:Activity SeqNum="64">
    <fc2:FilingDateText>20260930</fc2:FilingDateText>
    <fc2:ActivityAssociation SeqNum="65">
      <fc2:CorrectsAmendsPriorReportIndicator></fc2:CorrectsAmendsPriorReportIndicator>
      <fc2:FinCENDirectBackFileIndicator></fc2:FinCENDirectBackFileIndicator>
      <fc2:InitialReportIndicator>Y</fc2:InitialReportIndicator>
    </fc2:ActivityAssociation>
    <fc2:Party SeqNum="66">
      <fc2:ActivityPartyTypeCode>35</fc2:ActivityPartyTypeCode>
      <fc2:PartyName SeqNum="67">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
      <fc2:Address SeqNum="68">
        <fc2:RawCityText>Sparks</fc2:RawCityText>
        <fc2:RawCountryCodeText>US</fc2:RawCountryCodeText>
        <fc2:RawStateCodeText>NV</fc2:RawStateCodeText>
        <fc2:RawStreetAddress1Text>1 Example Way</fc2:RawStreetAddress1Text>
        <fc2:RawZIPCode>89431</fc2:RawZIPCode>
      </fc2:Address>
      <fc2:PhoneNumber SeqNum="69">
        <fc2:PhoneNumberText>7755550142</fc2:PhoneNumberText>
      </fc2:PhoneNumber>
      <fc2:PartyIdentification SeqNum="70">
        <fc2:PartyIdentificationNumberText>880461735</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>4</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:PartyIdentification SeqNum="71">
        <fc2:PartyIdentificationNumberText>PEXA4821</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>28</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
    </fc2:Party>
    <fc2:Party SeqNum="72">
      <fc2:ActivityPartyTypeCode>37</fc2:ActivityPartyTypeCode>
      <fc2:PartyName SeqNum="73">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
    </fc2:Party>
    <fc2:Party SeqNum="74">
      <fc2:ActivityPartyTypeCode>30</fc2:ActivityPartyTypeCode>
      <fc2:PrimaryRegulatorTypeCode>7</fc2:PrimaryRegulatorTypeCode>
      <fc2:PartyName SeqNum="75">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
      <fc2:Address SeqNum="76">
        <fc2:RawCityText>Sparks</fc2:RawCityText>
        <fc2:RawCountryCodeText>US</fc2:RawCountryCodeText>
        <fc2:RawStateCodeText>NV</fc2:RawStateCodeText>
        <fc2:RawStreetAddress1Text>1 Example Way</fc2:RawStreetAddress1Text>
        <fc2:RawZIPCode>89431</fc2:RawZIPCode>
      </fc2:Address>
      <fc2:PartyIdentification SeqNum="77">
        <fc2:PartyIdentificationNumberText>880461735</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>2</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:OrganizationClassificationTypeSubtype SeqNum="78">
        <fc2:OrganizationSubtypeID>101</fc2:OrganizationSubtypeID>
        <fc2:OrganizationTypeID>1</fc2:OrganizationTypeID>
      </fc2:OrganizationClassificationTypeSubtype>
    </fc2:Party>
    <fc2:Party SeqNum="79">
      <fc2:ActivityPartyTypeCode>8</fc2:ActivityPartyTypeCode>
      <fc2:PartyName SeqNum="80">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
      <fc2:PhoneNumber SeqNum="81">
        <fc2:PhoneNumberText>7755550142</fc2:PhoneNumberText>
      </fc2:PhoneNumber>
    </fc2:Party>
    <fc2:Party SeqNum="82">
      <fc2:ActivityPartyTypeCode>34</fc2:ActivityPartyTypeCode>
      <fc2:IndividualEntityCashOutAmountText>11500</fc2:IndividualEntityCashOutAmountText>
      <fc2:PrimaryRegulatorTypeCode>7</fc2:PrimaryRegulatorTypeCode>
      <fc2:PartyName SeqNum="83">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawPartyFullName>Example Casino</fc2:RawPartyFullName>
      </fc2:PartyName>
      <fc2:Address SeqNum="84">
        <fc2:RawCityText>Sparks</fc2:RawCityText>
        <fc2:RawCountryCodeText>US</fc2:RawCountryCodeText>
        <fc2:RawStateCodeText>NV</fc2:RawStateCodeText>
        <fc2:RawStreetAddress1Text>1 Example Way</fc2:RawStreetAddress1Text>
        <fc2:RawZIPCode>89431</fc2:RawZIPCode>
      </fc2:Address>
      <fc2:PartyIdentification SeqNum="85">
        <fc2:PartyIdentificationNumberText>880461735</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>2</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:OrganizationClassificationTypeSubtype SeqNum="86">
        <fc2:OrganizationSubtypeID>101</fc2:OrganizationSubtypeID>
        <fc2:OrganizationTypeID>1</fc2:OrganizationTypeID>
      </fc2:OrganizationClassificationTypeSubtype>
    </fc2:Party>
    <fc2:Party SeqNum="87">
      <fc2:ActivityPartyTypeCode>50</fc2:ActivityPartyTypeCode>
      <fc2:IndividualBirthDateText>19590122</fc2:IndividualBirthDateText>
      <fc2:IndividualEntityCashOutAmountText>11500</fc2:IndividualEntityCashOutAmountText>
      <fc2:UnknownGenderIndicator>Y</fc2:UnknownGenderIndicator>
      <fc2:PartyName SeqNum="88">
        <fc2:PartyNameTypeCode>L</fc2:PartyNameTypeCode>
        <fc2:RawEntityIndividualLastName>Pellerin</fc2:RawEntityIndividualLastName>
        <fc2:RawIndividualFirstName>Edwin</fc2:RawIndividualFirstName>
      </fc2:PartyName>
      <fc2:Address SeqNum="89">
        <fc2:RawCityText>Sparks</fc2:RawCityText>
        <fc2:RawCountryCodeText>US</fc2:RawCountryCodeText>
        <fc2:RawStateCodeText>NV</fc2:RawStateCodeText>
        <fc2:RawStreetAddress1Text>55 Mill Crescent</fc2:RawStreetAddress1Text>
        <fc2:RawZIPCode>89431</fc2:RawZIPCode>
      </fc2:Address>
      <fc2:PartyIdentification SeqNum="90">
        <fc2:PartyIdentificationNumberText>900873152</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>1</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
      <fc2:PartyIdentification SeqNum="91">
        <fc2:OtherIssuerCountryText>US</fc2:OtherIssuerCountryText>
        <fc2:OtherIssuerStateText>NV</fc2:OtherIssuerStateText>
        <fc2:PartyIdentificationNumberText>D6184473</fc2:PartyIdentificationNumberText>
        <fc2:PartyIdentificationTypeCode>5</fc2:PartyIdentificationTypeCode>
      </fc2:PartyIdentification>
    </fc2:Party>
    <fc2:CurrencyTransactionActivity SeqNum="92">
      <fc2:AggregateTransactionIndicator></fc2:AggregateTransactionIndicator>
      <fc2:ArmoredCarServiceIndicator></fc2:ArmoredCarServiceIndicator>
      <fc2:ATMIndicator></fc2:ATMIndicator>
      <fc2:MailDepositShipmentIndicator></fc2:MailDepositShipmentIndicator>
      <fc2:NightDepositIndicator></fc2:NightDepositIndicator>
      <fc2:SharedBranchingIndicator></fc2:SharedBranchingIndicator>
      <fc2:TotalCashInReceiveAmountText></fc2:TotalCashInReceiveAmountText>
      <fc2:TotalCashOutAmountText>11500</fc2:TotalCashOutAmountText>
      <fc2:TransactionDateText>20260918</fc2:TransactionDateText>
      <fc2:CurrencyTransactionActivityDetail SeqNum="93">
        <fc2:CurrencyTransactionActivityDetailTypeCode>56</fc2:CurrencyTransactionActivityDetailTypeCode>
        <fc2:DetailTransactionAmountText>11500</fc2:DetailTransactionAmountText>
        <fc2:OtherCurrencyTransactionActivityDetailText></fc2:OtherCurrencyTransactionActivityDetailText>
        <fc2:OtherForeignCurrencyCountryText></fc2:OtherForeignCurrencyCountryText>
      </fc2:CurrencyTransactionActivityDetail>
    </fc2:CurrencyTransactionActivity>
  </fc2:Activity>
</fc2:EFilingBatchXML>
